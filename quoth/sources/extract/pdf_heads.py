"""Which columns of a PDF's table each of its heads stands over."""

import re
from collections.abc import Sequence

from quoth.sources.extract.pdf_lines import Words

_YEAR = r"\b(?:19|20)\d\d\b"


def heads_over(lines: Sequence[Sequence[Words]], columns: Sequence[Words]) -> list[str]:
    """Return each column's whole head. The first column is that of the rows' labels."""
    corner, values = columns[0], list(columns[1:])
    heads = [""] * len(columns)
    for line in reversed(lines):
        edge = values[0].left if values else corner.right
        is_corner = line[0].left < corner.right and (line[0].left + line[0].right) / 2 < edge
        is_corner = (is_corner and (line[0].right < edge or len(line) > 1)) or not values
        if is_corner:
            heads[0] = f"{line[0].text} {heads[0]}".strip()
        cells = line[is_corner:] if values else ()
        below = heads[1:]
        texts = [""] * len(values)
        for cell, span in zip(cells, _spans(cells, values, below), strict=True):
            for at in span:
                texts[at] = f"{texts[at]} {cell.text}"
            if len(span) == 1 and not below[at := span[0]]:
                # A head tells better than short figures how wide its column is.
                left, right = min(values[at].left, cell.left), max(values[at].right, cell.right)
                values[at] = Words("", left, right)
        heads[1:] = (f"{text} {head}".strip() for text, head in zip(texts, below, strict=True))
    return heads


def _spans(cells: Sequence[Words], columns: Sequence[Words], below: Sequence[str]) -> list[range]:
    if len(cells) == len(columns):
        return [range(at, at + 1) for at in range(len(columns))]
    nearest = [_nearest(cell, columns) for cell in cells]
    # Where the heads below repeat, each round of them has one head above it.
    rounds = [at for at, head in enumerate(below) if head and head == below[0]]
    if len(rounds) == len(cells) == len({cell.text for cell in cells}) > 1:
        spans = [range(*ends) for ends in zip(rounds, [*rounds[1:], len(below)], strict=True)]
        if all(at in span and span[1:] for at, span in zip(nearest, spans, strict=True)):
            return spans
    spans = []
    for number, (cell, at) in enumerate(zip(cells, nearest, strict=True)):
        free = min(at, spans[-1].stop if spans else 0)
        taken = max(at + 1, min(nearest[number + 1 :], default=len(columns)))
        spans.append(_centred(cell, at, range(free, taken), columns, below))
    return spans


def _centred(
    cell: Words, at: int, free: range, columns: Sequence[Words], below: Sequence[str]
) -> range:
    """Return the widest run of columns that a head is centred over, unless it is one column's."""
    own = columns[at]
    pitch = (columns[-1].right - columns[0].left) / len(columns)
    crosses = sum(min(cell.right, c.right) > max(cell.left, c.left) for c in columns) > 1
    fits = abs(_middle(cell) - _middle(own)) < pitch / 4 or abs(cell.right - own.right) < pitch / 8
    within = min(cell.right, own.right) - max(cell.left, own.left)
    covers = 2 * within > min(cell.right - cell.left, own.right - own.left)
    # A period that has a line to itself is that of all the columns that it is centred over.
    alone = len(free) == len(columns) and re.search(_YEAR, f"{cell.text} {below[at]}")
    is_own = fits and not (alone or re.match(_YEAR, below[at])) if below[at] else covers
    if is_own and not crosses:
        return range(at, at + 1)
    runs = (
        range(first, last + 1)
        for first in range(free.start, at + 1)
        for last in range(at, free.stop)
        if abs((columns[first].left + columns[last].right) / 2 - _middle(cell)) < pitch * 0.4
    )
    return max(runs, key=len, default=range(at, at + 1))


def _nearest(cell: Words, columns: Sequence[Words]) -> int:
    return min(range(len(columns)), key=lambda at: abs(_middle(columns[at]) - _middle(cell)))


def _middle(words: Words) -> float:
    return (words.left + words.right) / 2
