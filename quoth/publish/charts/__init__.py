"""A table that asks for a chart, as the checked figures from which one is drawn."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from quoth.document.blocks import Table
from quoth.document.page import Document, label
from quoth.document.sentence import Line, Sentence, Span, from_spans, text_of
from quoth.publish.charts.plot import Plot, Point, Series
from quoth.publish.references import DOT, title_of
from quoth.text.amounts import amounts_in

MAX_ROWS = {"bar": 40, "line": 200}
MAX_SERIES = 6
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")
_UNIT_OF_A_HEAD = re.compile(r"(?<=[(（]).*(?=[)）]$)|$")


class Chart(NamedTuple):
    plot: Plot
    sources: Line

    @property
    def description(self) -> str:
        """For a reader who cannot see it. Its table follows, with all the figures."""
        plot = self.plot
        return DOT.join(filter(None, (plot.title, *(it.name for it in plot.series), plot.axis)))

    def picture(self, format: Literal["svg", "png"]) -> bytes:
        from quoth.publish.charts.drawing import draw

        return draw(self.plot, format)


def chart_of(table: Table, document: Document) -> Chart | None:
    """Return None unless a chart is asked for, and two checked figures can be compared."""
    if not table.chart:
        return None
    head, *rows = _with_time_down(table) if table.chart == "line" else (table.header, *table.rows)
    rows = [row for row in rows if _is_sound(row[0])]
    labels = tuple(text_of(row[0]) for row in rows)
    panels: dict[str, list[Series]] = {}
    cells: list[Line] = []
    for name, *column in list(zip(head, *rows, strict=True))[1:]:
        unit, points = _points(column, document.language)
        if _is_sound(name) and sum(map(bool, points)) > 1:
            series = Series(text_of(name), points)
            panels.setdefault(_scale_of(series.name, unit), []).append(series)
            cells += (cell for cell, point in zip(column, points, strict=True) if point)
    if not 0 < sum(map(len, panels.values())) <= MAX_SERIES or len(rows) > MAX_ROWS[table.chart]:
        return None
    corner = text_of(head[0])
    title, axis = ("", corner) if head == table.header else (corner, "")
    places = _places(labels, document.language)
    plot = Plot(table.chart, title, axis, labels, places, tuple(map(tuple, panels.values())))
    from quoth.publish.charts.drawing import fonts_for

    return Chart(plot, tuple(_sources(cells, document))) if fonts_for(plot) else None


def _with_time_down(table: Table) -> Sequence[tuple[Line, ...]]:
    """Accounts have a column for each year, and a line needs a row for each."""
    lines = (table.header, *table.rows)
    is_across = all(_YEAR.search(text_of(head)) for head in table.header[1:])
    is_down = all(_YEAR.search(text_of(row[0])) for row in table.rows)
    return (
        list(zip(*lines, strict=True)) if table.header[2:] and is_across and not is_down else lines
    )


def _is_sound(name: Line) -> bool:
    return bool(name) and all(it.standing in (None, "supported") for it in name)


def _points(cells: Sequence[Line], language: str) -> tuple[str, tuple[Point | None, ...]]:
    """Return a column's unit and its checked figures. One in several units has none."""
    texts = [text_of(cell) if all(it.is_grounded for it in cell) else "" for cell in cells]
    amounts = amounts_in(texts, language)
    units = {amount.unit for amount in amounts if amount and (amount.value or amount.unit)}
    if len(units) != 1:
        return "", ()
    pairs = zip(amounts, texts, strict=True)
    return units.pop(), tuple(it and Point(float(it.value), text) for it, text in pairs)


def _scale_of(name: str, unit: str) -> str:
    """Bare figures are alike only if their heads name one unit, or differ just in the year."""
    said = next(_UNIT_OF_A_HEAD.finditer(name))[0]
    return f"{unit} {said}" if unit or said else _YEAR.sub("", name)


def _places(labels: Sequence[str], language: str) -> tuple[float, ...]:
    """Space dates and amounts truly, and anything else evenly, in the order written."""
    dates = (_ISO_DATE.fullmatch(it) for it in labels)
    amounts = list(filter(None, amounts_in(labels, language)))
    readings = (
        [int(it[1]) + (int(it[2]) + int(it[3] or 0) / 31) / 12 for it in dates if it],
        [float(it.value) for it in amounts if it.unit == amounts[0].unit],
        [float(year) for it in labels for year in _YEAR.findall(it)[:1]],
    )
    exact = (own for own in readings if len({*own}) == len(labels))
    return tuple(next(exact, range(len(labels))))


def _sources(cells: Sequence[Line], document: Document) -> Iterator[Sentence]:
    cited = {name for cell in cells for sentence in cell for name in sentence.evidence}
    drawn_on = {note.number for note in document.footnotes if cited.intersection(note.ids)}
    yield label(document.words.sources, document.words)
    for source, numbers in document.sources.items():
        if own := tuple(number for number in numbers if number in drawn_on):
            yield from_spans([Span(title_of(source).text)], kind="wording", citations=own)
