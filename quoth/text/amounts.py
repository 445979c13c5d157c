"""Amounts in digits, as people write them: with a sign, a currency, a scale or a unit."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from babel import Locale
from babel.numbers import get_decimal_symbol

MONEY = r"[$€£¥₹₩]|USD|EUR|GBP|JPY|CNY|RMB|INR|CHF"
LETTER_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12}
DIGITS = r"\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d{1,40}(?:[.,]\d{1,40}){0,9}|\.\d{1,40}"
_SCALES = {
    12: "dozen dutzend",
    10**2: "hundred hundert 百",
    10**3: "tsd 千",
    10**4: "万 萬",
    10**5: "lakh",
    10**6: "mn mln mio 百万 百萬",
    10**7: "crore 千万 千萬",
    10**8: "亿 億",
    10**9: "bn bln mrd 十亿",
    10**11: "千亿",
    10**12: "tn trn 万亿",
}
_CELL = re.compile(
    rf"(?P<before>[-+(]? ?(?P<money>[A-Z]{{0,2}}(?:{MONEY}))? ?[-(]?) ?(?P<digits>{DIGITS})"
    r"(?:[eE](?P<power>[-+]?\d\d?))?(?P<after>\)?(?P<rest>[^\d()]{0,24}?)(?:\)|-)?)"
)
_SAME_MARKS = str.maketrans(
    "−–－’．，％￥\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "---'.,%¥  "
)
_DIGITS_AS = {
    point: re.compile(
        rf"(?:(?!0)\d{{1,3}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}|\d*)(?:[{point}]\d+)?"
    )
    for point, group in (".,", ",.")
}


class Amount(NamedTuple):
    value: Decimal
    """With its scale: "$4.2 billion" has 4200000000."""
    unit: str


def amounts_in(cells: Sequence[str], language: str) -> list[Amount | None]:
    """Read a column. A cell that holds anything more than one amount gives None."""
    point = decimal_mark(cells) or usual_mark(language)
    read = {cell: read_amount(cell, point, language) for cell in set(cells)}
    amounts = [read[cell] for cell in cells]
    units = {amount.unit for amount in read.values() if amount} - {""}
    # Accounts give the currency in the first row alone.
    if len(units) == 1 and re.search(MONEY, unit := units.pop()):
        return [amount and Amount(amount.value, unit) for amount in amounts]
    return amounts


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark before the cells' decimals, if any cell shows it, as 1,000 does not."""
    votes = Counter[str]()
    for cell in {cell for cell in cells if "," in cell or "." in cell}:
        if found := _CELL.fullmatch(cell.translate(_SAME_MARKS)):
            marks = [mark for mark in ".," if _value(found["digits"], mark) is not None]
            votes.update(marks if len(marks) == 1 else ())
    return max(sorted(votes), key=votes.__getitem__, default=None)


def usual_mark(language: str) -> str:
    return "," if get_decimal_symbol(language) == "," else "."


def read_amount(cell: str, point: str, language: str) -> Amount | None:
    """`point` settles only what has two readings. Accounts put a loss in brackets."""
    found = _CELL.fullmatch(cell.translate(_SAME_MARKS))
    if not found or cell.count("(") != cell.count(")"):
        return None
    if not (values := _readings(found["digits"], point)):
        return None
    money, rest = found["money"] or "", found["rest"].strip()
    scale, unit = _scaled(rest, language, is_money=bool(money or re.search(MONEY, rest)))
    value = values[0].scaleb(int(found["power"] or 0)) * scale
    is_loss = "-" in found["before"] or "(" in cell or found["after"] == "-"
    return Amount(-value if is_loss else value, f"{money} {unit}".strip())


def _scaled(rest: str, language: str, *, is_money: bool) -> tuple[int, str]:
    """Part what follows the digits into a scale and a unit. 5 m is a length, but $5m is not."""
    if not rest:
        return 1, ""
    word, _, unit = rest.partition(" ")
    name = word.lower().rstrip(".")
    if name in scales(language):
        return scales(language)[name], unit
    if name in LETTER_SCALES and (is_money or word in ("k", "K", "M", "B")):
        return LETTER_SCALES[name], unit
    unspaced = (it for it in scales(language) if rest.startswith(it) and it[0] > "\u2e80")
    name = max(unspaced, key=len, default="")
    return scales(language).get(name, 1), rest.removeprefix(name)


def read_digits(text: str, language: str) -> list[Decimal]:
    """Return the readings, first that of the language: 1,000 has two, and 3.7.17 has none."""
    return _readings(text, usual_mark(language))


def _readings(digits: str, point: str) -> list[Decimal]:
    values = (_value(digits, mark) for mark in (".," if point == "." else ",."))
    return [value for value in values if value is not None]


def _value(digits: str, point: str) -> Decimal | None:
    digits = digits.replace(" ", "").replace("'", "")
    if not _DIGITS_AS[point].fullmatch(digits):
        return None
    return Decimal(digits.replace("," if point == "." else ".", "").replace(point, "."))


@cache
def scales(language: str) -> dict[str, int]:
    """Return the words that multiply a number. A German Billion is an English trillion."""
    found = {word: value for value, words in _SCALES.items() for word in words.split()}
    for locale, width in (("en", "long"), (language, "short"), (language, "long")):
        for patterns in Locale(locale).compact_decimal_formats[width].values():
            for size, each in patterns.items():
                word = " ".join(re.sub("[0'.]", "", each.pattern).lower().split())
                if "0" in each.pattern and len(word) > word.isascii():
                    found[word] = int(size) // 10 ** (each.pattern.count("0") - 1)
    return found
