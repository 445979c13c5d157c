"""Tables in a PDF, which are only words with gaps between them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from quoth.sources.extract.pdf_lines import SOFT_HYPHEN, PdfLine, Words, together
from quoth.sources.extract.typed import BULLET

_MAX_COLUMNS = 50


def stretches(page: Sequence[PdfLine]) -> Iterator[tuple[bool, list[PdfLine]]]:
    """Yield the page's lines in groups, saying of each whether it is a table."""
    runs = [(gapped, list(lines)) for gapped, lines in groupby(page, key=_has_columns)]
    for is_table, group in groupby(runs, key=lambda run: run[0] and len(run[1]) > 1):
        yield is_table, [line for _, lines in group for line in lines]


def rows(table: Sequence[PdfLine]) -> Iterator[list[str]]:
    """Yield cells under the columns of the fullest line, so that an empty one shifts none."""
    columns = [together(cell) for cell in max((line.cells for line in table), key=len)]
    for line in table:
        texts: list[list[str]] = [[] for _ in columns]
        for column, words in _placed(line, columns):
            texts[column].append(words.text.replace(SOFT_HYPHEN, "-"))
        yield [" ".join(words) for words in texts]


def _placed(line: PdfLine, columns: Sequence[Words]) -> Iterator[tuple[int, Words]]:
    if len(line.cells) == len(columns):
        yield from enumerate(map(together, line.cells))
        return
    for cell in line.cells:
        # Full cells leave no gap between them, and are told apart by the columns that they cross.
        crosses = sum(overlap > 0 for overlap in _overlaps(together(cell), columns)) > 1
        for words in cell if crosses else [together(cell)]:
            overlaps = _overlaps(words, columns)
            yield overlaps.index(max(overlaps)), words


def _has_columns(line: PdfLine) -> bool:
    is_item = len(line.cells) == 2 and BULLET.fullmatch(f"{together(line.cells[0]).text} ")
    return 0 < len(line.cells) <= _MAX_COLUMNS and not is_item


def _overlaps(words: Words, columns: Sequence[Words]) -> list[float]:
    return [min(words.right, each.right) - max(words.left, each.left) for each in columns]
