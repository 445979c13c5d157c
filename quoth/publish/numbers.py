"""Cells that a spreadsheet should hold as numbers, each with a format that shows it as written."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from quoth.text.amounts import DIGITS, MONEY, Amount, amounts_in

_ROUGHLY = re.compile(r"(?:about|around|approximately|roughly|nearly|[~≈]) ?", re.IGNORECASE)
_PARTS = re.compile(rf"(?P<before>\D*)(?P<digits>{DIGITS})(?P<after>\D*)")
_CODE = re.compile(r"0\d|\d{16}|\d+(?:st|nd|rd|th)\b")
"""A number would lose its opening zero or its last digits, and a rank is no amount."""
_THOUSANDS = {1: "", 10**3: ",", 10**6: ",,", 10**9: ",,,", 10**12: ",,,,"}


class Number(NamedTuple):
    value: float
    """In full, so that millions and thousands in one column can be compared."""
    format: str


def numbers_in(column: Sequence[str], language: str) -> list[Number | None]:
    """Months and days in one column would sort wrongly, so cells of mixed units stay text."""
    hedges = [found[0] if (found := _ROUGHLY.match(text)) else "" for text in column]
    bare = list(map(str.removeprefix, column, hedges))
    amounts = amounts_in(bare, language)
    units = {re.sub(rf"\w*(?:{MONEY})|%|s$", "", it.unit).strip() for it in amounts if it} - {""}
    return [
        _number(hedge, text, amount) if amount and (len(units) < 2 or not amount.unit) else None
        for hedge, text, amount in zip(hedges, bare, amounts, strict=True)
    ]


def _number(hedge: str, text: str, amount: Amount) -> Number | None:
    if not (parts := _PARTS.fullmatch(text)) or _CODE.match(text.lstrip("-")):
        return None
    before, after = (re.sub(r'[-−–+()"]', "", parts[name]) for name in ("before", "after"))
    # An amount keeps the places that it was written with, whatever its scale.
    value, decimals = amount.value, -int(amount.value.as_tuple().exponent)
    written = Decimal(re.sub(r"\D", "", parts["digits"])).scaleb(-decimals)
    scale = int(abs(value) / written) if written else 1
    is_grouped = len(re.findall(r"\D", parts["digits"])) > bool(decimals)
    shape = ("#,##0" if is_grouped else "0") + f".{'0' * decimals}" * bool(decimals)
    if after.strip() == "%":
        value, pieces = value / 100, (hedge + before, f"{shape}%", "")
    elif scale in _THOUSANDS:
        pieces = (hedge + before, shape + _THOUSANDS[scale], after)
    else:
        pieces = (hedge, "#,##0", f" {amount.unit}".rstrip())
    return Number(float(value), '"{}"{}"{}"'.format(*pieces).replace('""', ""))
