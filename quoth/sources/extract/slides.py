"""PowerPoint presentations. A slide is a page."""

import io
from collections.abc import Iterator
from typing import Any

import pptx

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, Piece, compose, tidy
from quoth.sources.extract.formats import DAMAGE, Raw
from quoth.sources.extract.tables import table

_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_MARGINS = frozenset(("SLIDE_NUMBER", "FOOTER", "DATE"))


def parse_slides(raw: Raw) -> Extracted:
    try:
        slides = pptx.Presentation(io.BytesIO(raw.data)).slides
        pieces = [
            piece._replace(page=number)
            for number, slide in enumerate(slides, 1)
            if slide.element.get("show") not in ("0", "false")
            for piece in _slide(slide, number)
        ]
    except DAMAGE:
        raise UnreadableError("It is a damaged or incomplete presentation.") from None
    document = compose(pieces)
    metadata = document.metadata.model_copy(update={"slides": True})
    return document.model_copy(update={"metadata": metadata})


def _slide(slide: Any, number: int) -> Iterator[Piece]:
    title = slide.shapes.title
    heading = " ".join(map(_text, title.text_frame.paragraphs)).strip() if title else ""
    body = [p for shape in _in_order(slide.shapes) if shape != title for p in _shape(shape)]
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    body += (Piece("paragraph", _text(each)) for each in (notes.paragraphs if notes else ()))
    # A title is often the slide's whole claim, and a heading with nothing under it is never cited.
    yield Piece("heading", heading or str(number), 1)
    yield from body if any(piece.text for piece in body) else [Piece("paragraph", heading)]


def _in_order(shapes: Any) -> list[Any]:
    return sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0))


def _shape(shape: Any) -> Iterator[Piece]:
    if shape.is_placeholder and shape.placeholder_format.type.name in _MARGINS:
        return
    if hasattr(shape, "shapes"):
        yield from (piece for inner in _in_order(shape.shapes) for piece in _shape(inner))
    elif shape.has_text_frame:
        yield from (Piece("item", _text(p), p.level + 1) for p in shape.text_frame.paragraphs)
    elif getattr(shape, "has_table", False):
        yield from table(_grid(shape.table))
    elif getattr(shape, "has_chart", False):
        yield from _chart(shape.chart)


def _grid(drawn: Any) -> list[list[str]]:
    cells = [list(row.cells) for row in drawn.rows]
    grid = [[" ".join(map(_text, cell.text_frame.paragraphs)) for cell in row] for row in cells]
    for top, row in enumerate(cells):
        for left, cell in enumerate(row):
            if cell.is_merge_origin and cell.span_width < len(row):
                for line in grid[top : top + cell.span_height]:
                    line[left : left + cell.span_width] = [grid[top][left]] * cell.span_width
    return grid


def _chart(chart: Any) -> Iterator[Piece]:
    """A chart keeps the figures that it draws."""
    if chart.has_title:
        yield Piece("paragraph", tidy(chart.chart_title.text_frame.text))
    for plot in chart.plots:
        columns = [["", *plot.categories]]
        for series in plot.series:
            values = ("" if value is None else f"{value:.15g}" for value in series.values)
            columns.append([series.name, *values])
        if len(columns[0]) > 1:
            yield from table(list(zip(*columns, strict=False)), 1)


def _text(paragraph: Any) -> str:
    parts = []
    for element in paragraph._p:
        style = element.find(f"{_DRAWING}rPr")
        if style is None or style.get("strike", "noStrike") == "noStrike":
            parts.append(
                " " if element.tag == f"{_DRAWING}br" else element.findtext(f"{_DRAWING}t")
            )
    return tidy("".join(filter(None, parts)))
