"""What a column holds: numbers, dates or text. Each doubt in reading it is put into words."""

import re
from collections.abc import Container, Sequence
from contextlib import suppress
from datetime import date
from typing import Literal, NamedTuple

from quoth.checking.dates import dates_in
from quoth.text.amounts import MONEY, Amount, decimal_mark, read_amount, usual_mark
from quoth.text.language import language_of

Value = int | float | str | None

_USUAL = 0.8
"""The share of the cells with digits that must be of a kind, for a column to be of it."""
_SAMPLED = 200
_SHOWN_CHARACTERS = 40
_CODE = re.compile(r"0\d+|\d{16,}")
"""Digits that a number would not keep."""
_SHORT_YEAR = re.compile(r"^(\d\d?[-/. ]\w+[-/. ])(\d\d)(?=$|,? )")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")


class Column(NamedTuple):
    name: str
    kind: Literal["number", "date", "text"]
    values: Sequence[Value]
    unit: str = ""
    remark: str = ""


def read_columns(
    heads: Sequence[str], rows: Sequence[Sequence[str]], *, is_stored: bool
) -> list[Column]:
    """`is_stored` values come from a spreadsheet, which has a decimal point in every language."""
    cells = [[row[at] for row in rows] for at in range(len(heads))]
    language = language_of(" ".join(cell for row in (heads, *rows[:_SAMPLED]) for cell in row))
    marks = [decimal_mark(own) for own in cells]
    common = "." if is_stored else next(filter(None, marks), None)
    return [
        _numbers(name, own, mark or common, language)
        or _dates(name, own, language)
        or Column(name, "text", [cell or None for cell in own])
        for name, own, mark in zip(_distinct(heads), cells, marks, strict=True)
    ]


def _distinct(heads: Sequence[str]) -> list[str]:
    names: dict[str, str] = {}
    for number, head in enumerate(heads, start=1):
        name = head or f"Column {number}"
        while name.casefold() in names:
            name += f" {number}"
        names[name.casefold()] = name
    return list(names.values())


def _numbers(name: str, cells: list[str], mark: str | None, language: str) -> Column | None:
    point, distinct = mark or usual_mark(language), list(dict.fromkeys(filter(None, cells)))
    read = {cell: read_amount(cell, point, language) for cell in distinct}
    amounts = {cell: amount for cell, amount in read.items() if amount}
    if not _is_usual(amounts, cells) or any(map(_CODE.fullmatch, distinct)):
        return None
    units = {amount.unit for amount in amounts.values()}
    # Accounts give the currency in the first row alone, and zero needs no unit.
    if re.search(MONEY, "".join(units)) or all(it.unit or not it.value for it in amounts.values()):
        units = units - {""} or units
    if len(units) > 1:
        remark = f"{name} is in several units, and is read as text."
        return Column(name, "text", [cell or None for cell in cells], remark=remark)
    values = {cell: _number(amount) for cell, amount in amounts.items()}
    doubted = [] if mark else [cell for cell in amounts if re.search(r"\d[.,]\d", cell)][:1]
    remarks = [f"In {name}, {cell} is read as {values[cell]}." for cell in doubted]
    remarks += _unread(name, cells, values, "number")
    return Column(name, "number", list(map(values.get, cells)), units.pop(), " ".join(remarks))


def _number(amount: Amount) -> int | float:
    value = amount.value
    return int(value) if value == value.to_integral() and abs(value) < 2**63 else float(value)


def _dates(name: str, cells: list[str], language: str) -> Column | None:
    """One order of day and month holds for a whole column."""
    distinct = list(dict.fromkeys(filter(None, cells)))
    if not any(_as_iso(cell, language) for cell in distinct[:_SAMPLED]):
        return None
    read = {cell: own for cell in distinct if (own := _as_iso(cell, language))}
    orders = [{cell: own[at] for cell, own in read.items() if own[at]} for at in (0, -1)]
    values = max(orders, key=len)
    if not _is_usual(values, cells):
        return None
    if orders[0] != orders[1] and len(orders[0]) == len(orders[1]):
        remark = f"{name} does not show whether days or months come first, and is read as text."
        return Column(name, "text", [cell or None for cell in cells], remark=remark)
    remark = " ".join(_unread(name, cells, values, "date"))
    return Column(name, "date", list(map(values.get, cells)), remark=remark)


def _as_iso(cell: str, language: str) -> list[str]:
    """Return each reading of the cell's date, which a time may follow. "" is no real day."""
    if _ISO.match(cell):
        return [cell]
    readings = []
    cell = _SHORT_YEAR.sub(lambda it: f"{it[1]}{19 if int(it[2]) > 68 else 20}{it[2]}", cell)
    for found in dates_in(cell, language):
        time = cell[found.end :]
        if not found.start and found.year and found.day and re.match(r"$|,? \d+:\d", time):
            readings.append("")
            with suppress(ValueError):
                readings[-1] = f"{date(found.year, found.month, found.day)}"
    return readings


def _is_usual(read: Container[str], cells: Sequence[str]) -> bool:
    """Words such as "n/a" may be most of a column, but not many different ones."""
    others = [cell for cell in cells if cell and cell not in read]
    count = len(cells) - cells.count("") - len(others)
    odd = sum(any(map(str.isdigit, cell)) for cell in others) + max(0, len(set(others)) - 3)
    return count > 0 and count >= _USUAL * (count + odd)


def _unread(name: str, cells: Sequence[str], read: Container[str], kind: str) -> list[str]:
    others = [cell for cell in cells if cell and cell not in read]
    return [f"In {name}, what is no {kind} counts as empty: {some_of(others)}."] if others else []


def some_of(texts: Sequence[str]) -> str:
    shown = ", ".join(f"'{text[:_SHOWN_CHARACTERS]}'" for text in list(dict.fromkeys(texts))[:3])
    return f"{shown} ({len(texts)} in all)" if len(texts) > 1 else shown
