"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from quoth.retrieval.passages import MAX_BYTES, size
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import MAX_CHARACTERS, Piece, row, tidy, too_much_text

_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r"sep=(.)\n")
_SAMPLED_ROWS = 50
_YEAR_OR_WORD = re.compile(r"^(?:19|20)\d\d$|[^\W\d_]")


def read_table(text: str) -> list[Piece]:
    """Values stay as they are written, so that no number or date is ever reinterpreted."""
    csv.field_size_limit(len(text) + 1)
    if declared := _DECLARED_DELIMITER.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(text, candidate))
    try:
        rows = [cells for cells in _rows(text, delimiter, strict=True) if any(map(tidy, cells))]
    except csv.Error:
        raise UnreadableError("A quotation mark in it is misplaced or never closed.") from None
    # Lines above the header, such as a title, are not rows.
    header = next((at for at, cells in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    above = [Piece("paragraph", tidy(" ".join(cells))) for cells in rows[:header]]
    return above + [row(cells) for cells in _labelled(rows[header:])]


def _labelled(rows: Sequence[list[str]]) -> Sequence[list[str]]:
    """Name each value's column in a table that will be cut up, far from its header."""
    if sum(size("\t".join(cells)) + 1 for cells in rows) <= MAX_BYTES or not _is_header(rows[0]):
        return rows
    labels = [f"{name}: " if name else "" for name in map(tidy, rows[0])]
    labelled, length = [], 0
    for cells in rows[1:]:
        pairs = zip(chain(labels, repeat("")), cells, strict=False)
        labelled.append([label + cell for label, cell in pairs if cell.strip()])
        if (length := length + sum(map(len, labelled[-1]))) > MAX_CHARACTERS:
            raise too_much_text()
    return labelled or rows


def _is_header(cells: Sequence[str]) -> bool:
    """The corner may be empty, as it is above a column of row names."""
    names = row(cells).text.split("\t")[0 if cells[0].strip() else 1 :]
    return len(names) > 1 and all(_YEAR_OR_WORD.search(name) for name in names)


def _rows(text: str, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """Return how many of the first rows have one same number of cells, and that number."""
    rows = zip(range(_SAMPLED_ROWS), _rows(text, delimiter), strict=False)
    widths = [len(cells) for _, cells in rows if len(cells) > 1]
    return max(((widths.count(width), width) for width in widths), default=(0, 0))
