"""Tables in a PDF, which are only words with gaps between them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from quoth.retrieval.table_heads import is_figure
from quoth.sources.extract.document import Piece
from quoth.sources.extract.pdf_heads import heads_over
from quoth.sources.extract.pdf_lines import SOFT_HYPHEN, PdfLine, Words, together
from quoth.sources.extract.tables import table

# Distances are in multiples of the type size.
_WIDE_GAP = 1.3
_GAP_IN_A_TABLE = 0.6
_FURTHEST_ROW = 4.5
_FURTHEST_HEAD = 2.4
_MAX_COLUMNS = 50
_MAX_LABELS_BETWEEN_ROWS = 4
_MAX_HEAD_LINES = 8
_LONGEST_CENTRED_LABEL = 45
_MARKER = re.compile(r"[^\w\s]|[ox]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4})[.)]|Item \d+\w?\.")
_CURRENCY = re.compile(r"\(?[A-Z]{0,2}[$€£¥₹]\(?")
_CLOSING = re.compile(r"[)%]{1,2}|pts?|bps")
_YEAR_AND_NOTE = re.compile(r"(?:19|20)\d\d (?:\(\w\))+")
_NIL = re.compile(r"\W?[—–-] ?%?")


class _Line(NamedTuple):
    line: PdfLine
    cells: list[Words]

    @property
    def has_figures(self) -> bool:
        values = self.cells[len(self.cells) > 1 :]
        figures = [c.text for c in values if is_figure(c.text) or _NIL.fullmatch(c.text)]
        is_note = len(figures) == 1 < len(values) - 1 and _MARKER.fullmatch(figures[0])
        return bool(figures) and not (is_note and figures[0].startswith("("))


def stretches(page: Sequence[PdfLine]) -> Iterator[list[PdfLine] | tuple[Piece, ...]]:
    """Yield the page in order: lists of lines of running text, and tables as their pieces."""
    done = at = 0
    while at < len(page):
        if not _has_columns(page[at]):
            at += 1
            continue
        start, at = at, _end_of_table(page, at)
        if columns := _columns_of_prose(page[start:at]):
            yield [*page[done:start], *columns]
            done = at
        elif at - start > 1:
            lines = [_Line(line, cells_of(line, _GAP_IN_A_TABLE)) for line in page[start:at]]
            above = _heads_above(page[done:start], lines)
            yield list(page[done : start - len(above)])
            for part in _stacked([*above, *lines], len(above)):
                yield tuple(_table(part))
            done = at
    yield list(page[done:])


def cells_of(line: PdfLine, gap: float) -> list[Words]:
    words = _with_signs_after(line.words)
    cells = [words[0]]
    for before, word in pairwise(words):
        apart = max(word.left - before.right, before.left - word.right) / line.size
        if (
            _CURRENCY.fullmatch(before.text)
            and not word.text[0].isalpha()
            and word.text != before.text
        ):
            # The sign stands at the column's edge, and the figure tells better where the column is.
            head = cells.pop()
            left = word.left if head == before else head.left
            cells.append(Words(head.text + word.text, left, word.right))
        elif _CLOSING.fullmatch(word.text) and apart < 2 and is_figure(cells[-1].text):
            space = " " * word.text.isalpha()
            cells[-1] = cells[-1]._replace(text=cells[-1].text + space + word.text)
        elif apart < 2.5 and _YEAR_AND_NOTE.fullmatch(f"{before.text} {word.text}"):
            cells[-1] = cells[-1]._replace(text=f"{cells[-1].text} {word.text}")
        elif apart >= gap or _parts_figures(before, word, apart):
            cells.append(word)
        else:
            cells[-1] = together((cells[-1], word))
    return cells


def _with_signs_after(words: Sequence[Words]) -> Sequence[Words]:
    """Where no figure follows a line's last currency sign, each is its figure's, as in "64 €"."""
    signs = [at for at, word in enumerate(words) if at and _CURRENCY.fullmatch(word.text)]
    if not signs or any(not word.text[0].isalpha() for word in words[signs[-1] + 1 :][:1]):
        return words
    joined = list(words)
    for at in reversed(signs):
        if words[at - 1].text[-1].isdigit():
            joined[at - 1 : at + 1] = [together(joined[at - 1 : at + 1])]
    return joined


def are_rows(line: PdfLine, other: PdfLine) -> bool:
    """Whether two lines stand close together, and in as many columns."""
    is_close = abs(line.baseline - other.baseline) < _FURTHEST_HEAD * line.size
    widths = {len(cells_of(each, _WIDE_GAP)) for each in (line, other)}
    return is_close and _has_columns(line) and len(widths) == 1


def _parts_figures(before: Words, word: Words, apart: float) -> bool:
    if before.text[-1] not in "0123456789)%—":
        return False
    return bool(_CURRENCY.fullmatch(word.text)) or (apart >= 0.7 and is_figure(word.text))


def _has_columns(line: PdfLine) -> bool:
    gaps = (max(b.left - a.right, a.left - b.right) for a, b in pairwise(line.words))
    if len(line.words) < 2 or max(gaps) < _GAP_IN_A_TABLE * line.size:
        return False
    cells = cells_of(line, _WIDE_GAP)
    is_item = len(cells) == 2 and _MARKER.fullmatch(cells[0].text)
    return 1 < len(cells) <= _MAX_COLUMNS and not is_item


def _end_of_table(page: Sequence[PdfLine], start: int) -> int:
    """A table goes on past labels, and past the further lines of its cells."""
    end = start + 1
    cells = cells_of(page[start], _WIDE_GAP)
    for at in range(end, len(page)):
        line, drop = page[at], page[at - 1].baseline - page[at].baseline
        if not -line.size < drop < _FURTHEST_ROW * line.size:
            break
        if _has_columns(line):
            end, cells = at + 1, max(cells_of(line, _WIDE_GAP), cells, key=len)
            continue
        within = sum(line.left < cell.right and cell.left < line.right for cell in cells) < 2
        is_label = line.right < cells[1].left + line.size and not re.search(r"[a-z]\.$", line.text)
        # A label may also be centred over the figures that follow it.
        is_label = is_label or (
            len(line.text) <= _LONGEST_CENTRED_LABEL and _figures_follow(page, at)
        )
        is_rest = end == at and drop < 1.4 * line.size and within
        if is_rest and (line.left > cells[0].right or line.text[:1].islower()):
            end = at + 1
        elif at - end >= _MAX_LABELS_BETWEEN_ROWS or not (is_label or line.left > cells[0].right):
            break
    return end


def _figures_follow(page: Sequence[PdfLine], at: int) -> bool:
    below = (_Line(line, cells_of(line, _WIDE_GAP)) for line in page[at + 1 : at + 2])
    return any(each.cells[2:] and each.has_figures for each in below)


def _columns_of_prose(lines: Sequence[PdfLine]) -> list[PdfLine]:
    """Return the lines column by column, if they are prose that was drawn straight across."""
    split = [cells_of(line, _WIDE_GAP) for line in lines]
    lefts = [cell.left for cell in max(split, key=len)]
    columns: list[list[PdfLine]] = [[] for _ in lefts]
    for line, cells in zip(lines, split, strict=True):
        for cell in cells:
            at = min(range(len(lefts)), key=lambda at: abs(lefts[at] - cell.left))
            columns[at].append(line.with_words([cell]))
    for column in columns:
        long = sum(line.text.count(" ") >= 3 for line in column)
        runs_on = sum(line.text[:1].islower() for line in column)
        if 3 * long < 2 * len(column) or 3 * runs_on < len(column) or not column:
            return []
    return [line for column in columns for line in column]


def _heads_above(before: Sequence[PdfLine], lines: Sequence[_Line]) -> list[_Line]:
    """Return the lines just above a table that stand over its values, and not over all of it."""
    labels = min(each.line.left for each in lines) + 6 * lines[0].line.size
    values = min((c.left for each in lines for c in each.cells if c.left > labels), default=labels)
    right = max(each.line.right for each in lines)
    middle = (min(each.line.left for each in lines) + right) / 2
    heads, below = list[_Line](), lines[0]
    for line in reversed(before[-_MAX_HEAD_LINES:]):
        near = 0 < line.baseline - below.line.baseline < _FURTHEST_HEAD * line.size
        centre = (line.left + line.right) / 2
        over = line.left > values - 5 * line.size and abs(centre - middle) > 1.5 * line.size
        spans = centre > values + (right - values) / 4
        wraps = any(abs(cell.left + cell.right - 2 * centre) < line.size for cell in below.cells)
        cells = cells_of(line, _GAP_IN_A_TABLE)
        is_head = (over and (spans or wraps)) or (line.left > labels and cells[1:])
        if not heads and len(line.text) <= _LONGEST_CENTRED_LABEL and lines[0].has_figures:
            # The first label may stand between the figures and heads that are set close.
            is_head = is_head or any(cells_of(up, _GAP_IN_A_TABLE)[2:] for up in before[-2:-1])
        if not (near and is_head) or (line.text.endswith(".") and not cells[1:]):
            break
        heads.insert(0, below := _Line(line, cells))
    return heads


def _stacked(lines: list[_Line], heads: int) -> Iterator[list[_Line]]:
    """New heads after rows of figures begin another table."""
    start, seen = 0, False
    for at, each in enumerate(lines[heads:], heads):
        over_values = each.cells[1:] or any(
            each.line.right > c.left for c in lines[at - 1].cells[1:]
        )
        dated = sum(bool(re.search(r"\b(?:19|20)\d\d\b", cell.text)) for cell in each.cells[1:])
        is_label = not each.cells[1:] and any(below.has_figures for below in lines[at + 1 : at + 2])
        if (
            seen
            and over_values
            and not is_label
            and not each.has_figures
            and (each.line.bold or dated > 1)
        ):
            yield lines[start:at]
            start, seen = at, False
        seen = seen or each.has_figures
    yield lines[start:]


def _table(lines: Sequence[_Line]) -> list[Piece]:
    count = _head_lines(lines)
    heads, body = lines[:count], lines[count:]
    if not body:
        return [Piece("paragraph", each.line.text.replace(SOFT_HYPHEN, "-")) for each in lines]
    columns = _columns(body)
    grid = _unwrapped(body, [_in_columns(each, columns) for each in body])
    above = [heads_over([each.cells for each in heads], columns)] if heads else []
    rows = [[re.sub(f"{SOFT_HYPHEN} ?", "-", cell) for cell in cells] for cells in (*above, *grid)]
    return table(rows, len(above))


def _head_lines(lines: Sequence[_Line]) -> int:
    first = next((at for at, each in enumerate(lines) if each.has_figures), None)
    if first is None or first > _MAX_HEAD_LINES:
        bold = next((at for at, each in enumerate(lines) if not each.line.bold), 0)
        return bold or int(len(lines[0].cells) > 2)
    if lines[0].cells[0].text.endswith(":") and len(lines[0].cells) == 2:
        return 0  # Names and their values, as on a form.
    labels = lines[first].cells[0].right
    # Rows of words may come before the first of figures. The lines of a head stand closer.
    for at, (above, each) in enumerate(pairwise(lines[:first]), 1):
        apart = above.line.baseline - each.line.baseline > 1.5 * each.line.size
        is_labelled = each.line.left < labels and not re.search(r"^\(|\d{4}", each.line.text)
        values = sum(cell.left > labels for cell in above.cells)
        if apart and is_labelled and values >= len(each.cells) - 1 > 0:
            return at
    # Labels above the first figures belong to the rows, but a unit in brackets to the heads.
    while first and len((above := lines[first - 1]).cells) == 1:
        drop = lines[max(0, first - 2)].line.baseline - above.line.baseline
        set_off = drop > 1.3 * above.line.size and not re.search(r"\d{4}", above.line.text)
        if above.line.text.startswith("(") or not (above.line.left < labels or set_off):
            break
        first -= 1
    return first


def _columns(body: Sequence[_Line]) -> list[Words]:
    """Return how far each column reaches. A cell that spans several says nothing of that."""
    rows = [each.cells for each in body if len(each.cells) > 1] or [body[0].cells]
    values = min(cells[-1 if len(cells) == 1 else 1].left for cells in rows)
    labels = [cells[0] for cells in rows if cells[0].left < values - body[0].line.size]
    columns: list[Words] = []
    others = {cell for cells in rows for cell in cells}.difference(labels)
    for cell in sorted(others, key=lambda cell: (cell.right - cell.left, cell.left)):
        met = [at for at, column in enumerate(columns) if _overlap(cell, column) > 0]
        if not met:
            columns.append(cell)
        elif len(met) == 1:
            columns[met[0]] = together((columns[met[0]], cell))._replace(text="")
    left = min(each.line.left for each in body)
    right = min(values - 1, max((cell.right for cell in labels), default=left))
    return [Words("", left, right), *sorted(columns, key=lambda column: column.left)]


def _in_columns(line: _Line, columns: Sequence[Words]) -> list[str]:
    texts = [""] * len(columns)
    centre = (line.line.left + line.line.right - columns[0].left - columns[-1].right) / 2
    stands_out = line.line.bold or abs(centre) < 1.5 * line.line.size
    if (
        len(line.cells) == 1
        and columns[2:]
        and stands_out
        and not line.has_figures
        and line.line.text[:1].isupper()
    ):
        return [line.line.text, *texts[1:]]
    for cell in line.cells:
        overlaps = [_overlap(cell, column) for column in columns]
        at = 0 if cell.left < columns[0].right else overlaps.index(max(overlaps))
        texts[at] = f"{texts[at]} {cell.text}".strip()
    return texts


def _unwrapped(body: Sequence[_Line], grid: list[list[str]]) -> list[list[str]]:
    """Join the lines of each row whose cells wrap."""
    rows = [grid[0]]
    for (above, each), cells in zip(pairwise(body), grid[1:], strict=True):
        drop = (above.line.baseline - each.line.baseline) / each.line.size
        row = rows[-1]
        collides = any(is_figure(a) and is_figure(b) for a, b in zip(row, cells, strict=True))
        open_label = not any(row[1:]) and not row[0].endswith(":")
        in_words = not each.has_figures and any(row[1:])
        goes_on = cells[0][:1].islower() or cells[0].startswith(("(", "$"))
        wraps = (open_label and (goes_on or row[0].endswith((",", " and", " of", " to")))) or (
            in_words and (not cells[0] or cells[0][:1].islower())
        )
        if not collides and (drop < 0.8 or (drop < 1.5 and wraps)):
            rows[-1] = [f"{a} {b}".strip() for a, b in zip(row, cells, strict=True)]
        else:
            rows.append(cells)
    return rows


def _overlap(one: Words, other: Words) -> float:
    return min(one.right, other.right) - max(one.left, other.left)
