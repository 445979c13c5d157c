"""A table's row says nothing without its header, so each is written out as a sentence."""

import re
from collections.abc import Iterator

from quoth.checking.finding import Fault, Finding, contradicted, supported
from quoth.checking.quotations import says_verbatim
from quoth.checking.spelling import shown
from quoth.text.terms import terms

_TABLE = re.compile(r"(?:^[^\t\n]*\t.*\n*){2,}", re.MULTILINE)
_HEAD = re.compile(r"[^\d.。]{0,40}")
_NO = re.compile("no|false|nein|否|[✗✘❌]", re.IGNORECASE)
_KEY_AND_VALUE = 2


def with_rows_spelled_out(passage: str, claim: str) -> str:
    """If the claim names some rows, the others are left out, or their values would pass too."""
    mentioned = set(terms(claim))
    return _TABLE.sub(lambda table: _spelled_out(table.group(), mentioned), passage)


def cell_finding(claim: str, passages: list[str]) -> Finding | None:
    """Settle "Row: Column: value" by looking it up, if the source has just that one cell."""
    row, column, value = [*claim.split(": ", 2), "", ""][:3]
    tables = (table for passage in passages for table in _TABLE.findall(passage))
    found = [each for table in tables for each in _cells(table, row, column)] if value else []
    if len(found) != 1:
        return None
    cell, others = found[0]
    says = f"The source's table has {shown(cell)} there."
    if says_verbatim(cell, value):
        return supported(says)
    # Another value may be the same in other words, unless the table itself tells the two apart.
    is_other = any(says_verbatim(each, value) for each in others)
    return contradicted(Fault.CONTRADICTION, says) if is_other else None


def _cells(table: str, row: str, column: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the cell under these two heads, taken either way round, and the table's values."""
    heads, *rows = (line.split("\t") for line in table.split("\n") if line)
    values = [value for each in rows for value in each[1:]]
    for cells in (each for each in rows if len(each) == len(heads)):
        for head, cell in zip(heads[1:], cells[1:], strict=True):
            ways = ((cells[0], head), (head, cells[0]))
            if any(says_verbatim(one, row) and says_verbatim(other, column) for one, other in ways):
                yield cell, values


def _spelled_out(table: str, mentioned: set[str]) -> str:
    heads, *rows = (line.split("\t") for line in table.split("\n") if line)
    is_regular = all(len(row) == len(heads) for row in rows)
    if not (rows and is_regular and heads[-1] and all(map(_HEAD.fullmatch, heads))):
        return table
    named = [row for row in rows if terms(row[0]) and mentioned.issuperset(terms(row[0]))]
    lines = ["; ".join(filter(None, map(_cell, heads, row))) for row in named or rows]
    # With two columns, the first row may be a fact and no header.
    first = ["\t".join(heads)] if len(heads) == _KEY_AND_VALUE else []
    return "\n".join((*first, *lines, ""))


def _cell(head: str, value: str) -> str:
    if _NO.fullmatch(value):
        return f"not {head.lower()}"
    return f"{head}: {value}" if head and value else value
