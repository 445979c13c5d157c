"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterator

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, compose
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.plain import text_of_file
from quoth.sources.extract.tables import tables_of_sheet

_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r"sep=(.)\n")
_SAMPLED_ROWS = 50


def parse_csv(raw: Raw) -> Extracted:
    """Values stay as they are written, so that no number or date is ever reinterpreted."""
    text = text_of_file(raw)
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 1))  # It is process-wide.
    if declared := _DECLARED_DELIMITER.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(text, candidate))
    try:
        rows = list(_rows(text, delimiter, strict=True))
    except csv.Error:
        raise UnreadableError("A quotation mark in it is misplaced or never closed.") from None
    return compose([piece for _, piece in tables_of_sheet(rows)])


def _rows(text: str, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """Return how many of the first rows have one same number of cells, and that number."""
    rows = zip(range(_SAMPLED_ROWS), _rows(text, delimiter), strict=False)
    widths = [len(cells) for _, cells in rows if len(cells) > 1]
    return max(((widths.count(width), width) for width in widths), default=(0, 0))
