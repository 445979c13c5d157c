"""Sets a claim's figures beside the source's, because an entailment model cannot do arithmetic."""

from collections.abc import Iterator, Sequence

from quoth.checking.exact import language, numbers_of
from quoth.checking.figures import Figure, figures_in, rounding_before
from quoth.checking.numbers import same_figure, source_of
from quoth.checking.spelling import shown
from quoth.checking.tables import Cell, tables_in
from quoth.checking.wording import DOWNWARD
from quoth.text.terms import terms


def respelled(claim: str, passages: Sequence[str]) -> str:
    """Return the claim with "one in five" for its "20%", if that is how the source has it."""
    pieces, at = [], 0
    for ours, theirs in _pairs(claim, passages):
        is_same = _size(ours) == _size(theirs) and ours.unit == theirs.unit
        is_plain = ours.scale == theirs.scale and (ours.spelled == theirs.spelled or not ours.unit)
        is_comparable = bool(ours.unit) == bool(theirs.unit) and not ours.is_version
        is_word = theirs.spelled and theirs.value == 1
        if ours.start >= at and is_comparable and not is_word and not (is_same and is_plain):
            rough = ours.unit == theirs.unit and not is_same and rounding_before(claim, ours.start)
            pieces += [claim[at : rough.start() if rough else ours.start], theirs.text]
            at = ours.end
    return "".join((*pieces, claim[at:]))


def figure_doubts(claim: str, passages: Sequence[str]) -> Iterator[str]:
    """Yield what is amiss with figures that the source has: their sign, or their column."""
    for ours, theirs in _pairs(claim, passages):
        if (ours.value or 0) * (theirs.value or 0) < 0 and not theirs.spelled:
            positive = claim if (ours.value or 0) > 0 else "\n".join(passages)
            if not DOWNWARD.search(positive):
                yield f"The source has {shown(theirs.text)}, not {shown(ours.text)}."
    for passage in passages:
        for table in tables_in(passage, language(passage)):
            yield from _wrong_cells(claim, table.cells, language(passage))


def _pairs(claim: str, passages: Sequence[str]) -> Iterator[tuple[Figure, Figure]]:
    """Yield each figure of the claim with the likest of those that vouch for it."""
    ours, evidence = numbers_of(claim), list(map(numbers_of, passages))

    def likeness(pair: tuple[Figure, Figure]) -> tuple[int, bool, bool, bool, bool]:
        a, b = pair
        same = (a.text == b.text, a.unit == b.unit, a.value == b.value, _size(a) == _size(b))
        return a.end - a.start, *same

    for figure in ours.figures:
        ways = (way for way in ours.readings if way.covers(figure))
        pairs = [(way, it) for way in ways for each in evidence for it in source_of(way, each)]
        yield from [max(pairs, key=likeness)] if pairs else []


def _size(figure: Figure) -> object:
    return figure.value and abs(figure.value)


def _wrong_cells(claim: str, cells: list[Cell], code: str) -> Iterator[str]:
    """A figure is misplaced if the claim names the heads of another cell better than its own."""
    said = set(terms(claim))

    def fit(cell: Cell) -> int:
        return len(said & {*terms(cell.row)}) + len(said & {*terms(cell.column)})

    stated = [each for each in numbers_of(claim).figures if not each.is_year]
    filled = {cell: found for cell in cells if (found := figures_in(cell.meant, code))}
    homes = [[it for it in filled if same_figure(each, filled[it][0])] for each in stated]
    unused = filled.keys() - {cell for own in homes for cell in own}
    for own in filter(None, homes):
        home = max(own, key=fit)
        beside = (it for it in unused if home.row == it.row or home.column == it.column)
        rival = max(beside, key=fit, default=home)
        if fit(rival) > fit(home):
            place = ", ".join(filter(None, (home.row, home.column)))
            yield f"The source's table gives {shown(home.written)} for {shown(place)}."
