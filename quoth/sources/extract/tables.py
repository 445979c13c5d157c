"""A grid of cells as rows under one row of heads, whatever format it came from."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from quoth.records.documents import Link
from quoth.retrieval.table_heads import is_figure
from quoth.sources.extract.document import MAX_CHARACTERS, Piece, tidy, too_much_text

MAX_HEAD_ROWS = 4
_MAX_ROWS_ABOVE = 20
_BEFORE_A_FIGURE = frozenset("$€£¥₹(")
_AFTER_A_FIGURE = frozenset((")", "%", ")%", "%)"))

Grid = Sequence[Sequence[str]]


def table(grid: Grid, heads: int | None = None) -> list[Piece]:
    """Return a table's pieces. A merged cell is given in each place that it covers.

    `heads` is the number of rows of heads, if the document marks them.
    """
    return [piece for _, piece in numbered_table(grid, heads)]


def numbered_table(grid: Grid, heads: int | None = None) -> list[tuple[int, Piece]]:
    """As `table`, each piece with its row's place in the grid."""
    lines = [(at, [tidy(cell) for cell in cells]) for at, cells in enumerate(grid)]
    lines = [(at, cells) for at, cells in lines if any(cells)]
    if len(lines) * max((len(cells) for _, cells in lines), default=0) > MAX_CHARACTERS:
        raise too_much_text()
    rows = _without_spacers([cells for _, cells in lines])
    if heads is None:
        above, below = _find_heads(rows)
    else:
        below = sum(at < heads for at, _ in lines)
        above = next((at for at in range(below) if len(set(filter(None, rows[at]))) > 1), below)
        # A single head over all the values names them, and is no title.
        above -= 0 < above == below and len(rows[0]) == 1
        while above and not rows[above - 1][0]:
            above -= 1
    pieces = [Piece("paragraph", " ".join(dict.fromkeys(filter(None, r)))) for r in rows[:above]]
    body = [_row(cells) for cells in rows[below:]]
    if below > above:
        body.insert(0, _row(_joined_heads(rows[above:below]))._replace(head=True))
    pieces += [piece._replace(opens=not at) for at, piece in enumerate(body)]
    places = lines[: above + (below > above)] + lines[below:]
    return [(at, piece) for (at, _), piece in zip(places, pieces, strict=True)]


def tables_of_sheet(grid: Grid) -> Iterator[tuple[int, Piece]]:
    """As `numbered_table`, where new heads after an empty row begin another table."""
    start, has_figures = 0, False
    for at, cells in enumerate(grid):
        if has_figures and not any(cells) and _begins_table(grid[at + 1 : at + 1 + MAX_HEAD_ROWS]):
            yield from ((start + row, piece) for row, piece in numbered_table(grid[start:at]))
            start, has_figures = at, False
        has_figures = has_figures or (
            at > start and sum(map(bool, cells)) > 1 and not _names_columns(cells)
        )
    yield from ((start + row, piece) for row, piece in numbered_table(grid[start:]))


def _begins_table(rows: Grid) -> bool:
    wide = [cells for cells in rows if sum(map(bool, cells)) > 1]
    if len(wide) < 2 or not _names_columns(wide[0]) or _names_columns(wide[-1]):
        return False
    # A row whose amount looks like a year is told by its dates and codes, which the next has too.
    shapes = ([re.sub(r"\d+", "0", cell) for cell in cells] for cells in wide[:2])
    return not any("0" in a != "0" and a == b for a, b in zip(*shapes, strict=False))


def _joined_heads(rows: Grid) -> list[str]:
    columns = zip_longest(*rows, fillvalue="")
    return [" ".join(dict.fromkeys(filter(None, column))) for column in columns]


def with_links(piece: Piece, links: Sequence[tuple[str, str]]) -> Piece:
    """Find each link, given by its text and its address, in a row that has been laid out anew."""
    found, end = [], 0
    for text, url in links:
        if (start := piece.text.find(text, end)) >= 0:
            found.append(Link(url, start, end := start + len(text)))
    return piece._replace(links=tuple(found))


def _row(cells: Sequence[str]) -> Piece:
    return Piece("row", "\t".join(cells).rstrip())


def _without_spacers(rows: list[list[str]]) -> list[list[str]]:
    """Drop the columns that only lay a table out, and give a currency sign back to its figure."""
    for cells in rows:
        for at in range(1, len(cells) - 1):
            if cells[at] in _BEFORE_A_FIGURE and is_figure(cells[at + 1]):
                cells[at : at + 2] = "", cells[at] + cells[at + 1]
            elif cells[at + 1] in _AFTER_A_FIGURE and is_figure(cells[at]):
                first = at - (cells[at - 1] == cells[at])  # It may be merged with the sign's cell.
                cells[first : at + 2] = *[cells[at] + cells[at + 1]] * (at + 1 - first), ""
    if len(rows) < 2:
        return rows
    columns: list[Sequence[str]] = []
    for column in filter(any, zip_longest(*rows, fillvalue="")):
        if columns and _is_one_column(columns[-1], column):
            column = tuple(a or b for a, b in zip(columns.pop(), column, strict=True))
        columns.append(column)
    return [list(cells) for cells in zip(*columns, strict=True)]


def _is_one_column(left: Sequence[str], right: Sequence[str]) -> bool:
    """Two columns are one if merged cells span both, and no row tells them apart."""
    shared = False
    for one, other in zip(left, right, strict=True):
        if one and other and not (shared := one == other):
            return False
    return shared


def _find_heads(rows: list[list[str]]) -> tuple[int, int]:
    """Return where the heads begin and end. Titles and notes may stand above them."""
    filled = [sum(map(bool, cells)) for cells in rows[:_MAX_ROWS_ABOVE]]
    most = max(filled, default=0)
    full = next(
        (at for at, count in enumerate(filled) if 3 * count > 2 * most or count == most - 1 > 1), 0
    )
    # Two columns of words are more often names and their values than heads and rows.
    values = [is_figure(cells[-1]) for cells in rows[full + 1 : _MAX_ROWS_ABOVE]]
    pairs = most == 2 and 2 * sum(values) <= len(values)
    if full + 1 >= len(rows) or pairs or not _names_columns(rows[full]):
        titles = next((at for at, count in enumerate(filled) if count > 1), 0)
        return titles, titles
    first, last = full, full + 1
    while first and last - first < MAX_HEAD_ROWS and _spans(rows[first - 1]):
        first -= 1
    while last - first < MAX_HEAD_ROWS and _goes_on(rows[last - 1 : last + 2]):
        last += 1
    for cells in rows[first : last - 1]:
        # A spreadsheet keeps a merged head in the first of its cells.
        for at in range(2, len(cells)):
            cells[at] = cells[at] or (cells[at - 1] if rows[last - 1][at] else "")
    return first, last


def _names_columns(cells: Sequence[str]) -> bool:
    return not any(map(is_figure, cells))


def _spans(cells: Sequence[str]) -> bool:
    several = sum(map(bool, cells[1:])) > 1 or not any(cells[:2])
    return several and _names_columns(cells)


def _goes_on(rows: Grid) -> bool:
    """Say whether the middle one of three rows holds heads too: those above it were merged."""
    if len(rows) < 3 or not _names_columns(rows[1]) or sum(map(bool, rows[1][1:])) < 2:
        return False
    above = rows[0][1:]
    merged = len(set(filter(None, above))) < len(above) or rows[1][0] in ("", rows[0][0])
    return merged and any(map(is_figure, rows[2]))
