"""Finds the figures in a text: amounts with their units, and versions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import pairwise

from quoth.checking import numerals
from quoth.checking.spelling import any_of
from quoth.checking.units import UNIT, Unit, unit_of

_SIGN = r"(?<![^\s(=:~\u3400-\u9fff])-(?=[\d.$])|\b(?:minus|negative) |零下|负"
_SHORT_SCALES = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9, "m": 10**6}
_COUNTER = "[个個种種次条项位名台类层级份张本家座届倍人件套组步只部场]"
_RANGE = re.compile(r" ?(?:-|~|to|and|or|bis|到|至) ?")
_BEFORE_VERSION = re.compile(r"(?:\b[Vv]ersions?|\breleases?|\bv|版本|[A-Z][\w+]*) ?$")
_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|estimated|roughly|approximately|nearly|almost|some|close to"
    r"|etwa|rund|environ)|[~≈近]|(?:约|大概)[\u4e00-\u9fff]{0,2}) ?$",
    re.IGNORECASE,
)
_OR_SO = re.compile(r" or so| ?.?左右")
_ABOVE = re.compile(r"(?:\b(?:over|more than|above|über|mehr als|plus de)|超过|逾) ?$", re.I)
_BELOW = re.compile(r"(?:\b(?:under|less than|fewer than|below|unter)|不到|不足) ?$", re.I)
_LOOK_BACK = 24


@dataclass(frozen=True)
class Figure:
    text: str
    start: int
    end: int
    value: Decimal | None
    """None for what has several points, such as 3.7.17."""
    unit: Unit | None = None
    places: tuple[int, ...] = ()
    """The numbers between its points, by which 3.10 differs from 3.1."""
    is_version: bool = False
    spelled: bool = False
    rounded: str = ""
    """Whether it is said to be "about", "above" or "below" the true value."""


def figures_in(text: str, language: str) -> list[Figure]:
    matches = _pattern(language).finditer(text)
    found = [figure for match in matches for figure in _read(match, language)]
    return [_with_unit_of(low, high, text) for low, high in pairwise(found)] + found[-1:]


@cache
def _pattern(language: str) -> re.Pattern[str]:
    scales = any_of(*numerals.SCALES)
    return re.compile(
        rf"(?P<sign>{_SIGN})?(?:(?P<money>[$€£]|USD|EUR|GBP|百分之) ?)?"
        rf"(?:(?<![\d_])(?<!\w\.)(?P<digits>{numerals.DIGITS})"
        r"(?:(?: ?[x×*] ?10\^|e\+?)(?P<power>-?\d\d?)\b|(?:st|nd|rd|th)\b)?"
        rf"|(?P<words>(?i:{numerals.spelled_pattern(language)}))"
        rf"|(?P<han>{numerals.HAN_NUMBER})(?P<counter>(?= ?(?:{_COUNTER}|{UNIT})))?)"
        rf"(?:[ 多余]?(?!{UNIT})(?P<scale>(?i:{scales})(?![a-z])\.?)"
        r"|(?P<short>[kKMB]\b|(?(money)m\b|(?!))))?"
        rf"(?:[ 多余-]?个?(?P<unit>{UNIT}))?"
    )


def _read(match: re.Match[str], language: str) -> Iterator[Figure]:
    before = match.string[max(0, match.start() - _LOOK_BACK) : match.start()]
    digits, value = match["digits"] or "", _value(match, language)
    if value is None and "," in digits:
        yield from _listed(match)
    elif not match["han"] or _counts(match):
        unit = _unit(match, value)
        places = tuple(map(int, digits.split("."))) if re.fullmatch(r"\d+(\.\d+)*", digits) else ()
        bare = bool(places) and match.group() == digits
        is_version = value is None or (bare and "." in digits and _BEFORE_VERSION.search(before))
        yield Figure(
            match.group().strip(),
            *match.span(),
            value,
            unit,
            places if bare or value is None else (),
            is_version=bool(is_version),
            spelled=not digits,
            rounded=_rounding(before, match),
        )


def _counts(match: re.Match[str]) -> bool:
    """Chinese numerals also stand in ordinary words, where no measure follows them."""
    large = len(match["han"]) > 1 and re.search("[十百千万亿]", match["han"])
    return bool(match["counter"] is not None or match["money"] or large)


def _listed(match: re.Match[str]) -> Iterator[Figure]:
    for each in re.finditer(r"\d+", match["digits"]):
        yield Figure(each.group(), *match.span(), Decimal(each.group()))


def _value(match: re.Match[str], language: str) -> Decimal | None:
    if match["words"]:
        value: Decimal | None = numerals.read_spelled(match["words"], language)
    elif match["han"]:
        value = numerals.read_han(match["han"])
    else:
        value = numerals.read_digits(match["digits"], language)
    if value is None:
        return None
    scale = numerals.SCALES.get((match["scale"] or "").lower().rstrip("."), 1)
    scale *= _SHORT_SCALES.get(match["short"], 1) * (-1 if match["sign"] else 1)
    return value.scaleb(int(match["power"] or 0)) * scale


def _unit(match: re.Match[str], value: Decimal | None) -> Unit | None:
    name = (match["money"] or match["unit"] or "").replace("百分之", "%")
    # 1990年 is a year and the 1990s a decade, not lengths of time.
    if name in ("年", "s") and value is not None and 1000 <= value <= 2200:
        return None
    return unit_of(name)


def _rounding(before: str, match: re.Match[str]) -> str:
    if _ABOVE.search(before) or re.search("[多余]", match.group()):
        return "above"
    if _BELOW.search(before):
        return "below"
    return "about" if _ROUGHLY.search(before) or _OR_SO.match(match.string, match.end()) else ""


def _with_unit_of(low: Figure, high: Figure, text: str) -> Figure:
    """In "5 to 10 million tons", the scale and the unit belong to both ends."""
    if low.value is None or high.value is None or not _RANGE.fullmatch(text[low.end : high.start]):
        return low
    scales = [size for word, size in numerals.SCALES.items() if word in high.text.lower()]
    scaled = low.value * max(scales, default=1)
    value = scaled if scaled < high.value and not low.unit else low.value
    return replace(low, value=value, unit=low.unit or high.unit)
