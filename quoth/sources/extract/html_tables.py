"""The rows, cells and heads of a table in HTML."""

from selectolax.lexbor import LexborNode

from quoth.sources.extract.document import too_much_text

_MAX_ROW_CHARACTERS = 3_000
_MAX_MERGED_CHARACTERS = 2_000_000


def data_rows(table: LexborNode) -> list[LexborNode]:
    """Return the rows of a table of data, and none of one that only lays out a page."""
    if table.css_first("td table, th table, h1, h2, h3, h4, pre") is not None:
        return []
    rows = table.css("tr")
    short = all(len(" ".join(row.text().split())) <= _MAX_ROW_CHARACTERS for row in rows)
    return rows if short and any(len(cells_in(row)) > 1 for row in rows) else []


def cells_in(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in ("td", "th")]


def grid_of(rows: list[LexborNode], texts: list[list[str]]) -> list[list[str]]:
    """Give a merged cell's text in each place that it covers. A row's only cell is a label."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    room = _MAX_MERGED_CHARACTERS
    for at, (row, own) in enumerate(zip(rows, texts, strict=True)):
        column = 0
        for cell, text in zip(cells_in(row), own, strict=True):
            while column in grid[at]:
                column += 1
            across = _span(cell, "colspan") if own[1:] or column else 1
            covered = grid[at : at + _span(cell, "rowspan")]
            if (room := room - (across * len(covered) - 1) * (len(text) + 1)) < 0:
                raise too_much_text()
            for line in covered:
                line.update(dict.fromkeys(range(column, column + across), text))
    return [[line.get(at, "") for at in range(max(line, default=-1) + 1)] for line in grid]


def _span(cell: LexborNode, name: str) -> int:
    value = cell.attrs.sget(name).strip()
    return max(1, int(value[:3])) if value.isdecimal() else 1


def head_rows(rows: list[LexborNode]) -> int | None:
    """Return how many rows the markup gives as heads, or None if it does not say."""

    def is_head(row: LexborNode) -> bool:
        in_head = row.parent is not None and row.parent.tag == "thead"
        return in_head or all(cell.tag == "th" or not cell.text().strip() for cell in cells_in(row))

    count = next((at for at, row in enumerate(rows) if not is_head(row)), 1)
    # A label across the whole table belongs to the rows below it.
    while count > 1 and len(cells_in(rows[count - 1])) == 1 < len(cells_in(rows[count - 2])):
        count -= 1
    has_heads = any(row.css_first("th") for row in rows[:2])
    return count if has_heads or (count and rows[0].text().strip()) else None


def holds_data(row: LexborNode) -> bool:
    """Tell a row of values from a table that only lays out a page."""
    return (
        len(list(row.iter())) > 1
        and row.css_first("table, h1, h2, h3, h4, pre") is None
        and len(" ".join(row.text().split())) <= _MAX_ROW_CHARACTERS
    )
