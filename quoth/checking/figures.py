"""Finds the figures in a text: amounts with their units, and versions."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import Literal, cast

from quoth.checking import numerals
from quoth.checking.spelling import any_of
from quoth.checking.units import Unit, unit_of, unit_pattern
from quoth.text import amounts
from quoth.text.amounts import LETTER_SCALES, MONEY

Rounding = Literal["", "about", "above", "below"]

_SIGN = r"(?<![^\s(=:~\u3400-\u9fff])-(?=[\d.$€£¥₹])|\b(?:minus|negative) |零下|负"
_COUNTER = "[个個种種次条條款章项位名台类层级份张本家座届倍人件套组步只部场例]"
_RANGE = re.compile(r" ?(?:-|~|to|and|or|bis|und|à|到|至) ?")
_BEFORE_VERSION = re.compile(r"(?:\b[Vv]ersions?|\breleases?|\bv|版本|[A-Z][\w+]*) ?$")
_ROUNDING = re.compile(
    r"(?:(?P<above>\b(?:(?:just )?over|more than|above|at least|exceed\w*|über|mehr als)"
    r"|[>≥逾]|超过?)"
    r"|(?P<below>\b(?:(?:just )?under|less than|fewer than|below|unter)|[<≤]|不到|不足)"
    r"|(?P<about>\b(?:about|around|estimated|roughly|approx\w*\.?|nearly|almost|some|close to"
    r"|circa|etwa|rund|knapp|fast|gut|ca\.)|[~≈]|[将接]?近|(?:大?约|大概)[\u4e00-\u9fff]{0,2}))"
    r" ?[A-Z]{0,2}$",
    re.IGNORECASE,
)
_ROUNDING_AFTER = re.compile(
    r"(?P<about> or so| ?.?左右)|(?P<above> or more|.?及?以上)"
    r"|(?P<below> or (?:less|fewer)|.?及?以下)"
)
_LOOK_BACK = 24


@dataclass(frozen=True)
class Figure:
    text: str
    start: int
    end: int
    value: Decimal | None
    """None for what has several points, such as 3.7.17."""
    unit: Unit | None = None
    scale: int = 1
    """What its "million" or 万 has multiplied it by."""
    last_place: Decimal = Decimal(1)
    """The worth of its last written digit."""
    places: tuple[int, ...] = ()
    """The numbers between its points, by which 3.10 differs from 3.1."""
    is_version: bool = False
    spelled: bool = False
    rounded: Rounding = ""
    """Where the true value is said to be."""

    @property
    def is_year(self) -> bool:
        return len(self.places) == 1 and 1000 <= self.places[0] <= 2200

    def times(self, scale: int) -> "Figure":
        if scale == 1 or self.value is None:
            return self
        value, last_place = self.value * scale, self.last_place * scale
        return replace(self, value=value, scale=scale, last_place=last_place, places=())

    def covers(self, other: "Figure") -> bool:
        return self.start <= other.start < self.end


def figures_in(text: str, language: str) -> list[Figure]:
    matches = _pattern(language).finditer(text)
    found = [figure for match in matches for figure in _read(match, language)]
    for at in reversed(range(len(found) - 1)):
        found[at] = _with_unit_of(found[at], found[at + 1], text)
    return found


def rounding_at(text: str, start: int, end: int) -> Rounding:
    if re.search(r"[多余]|\+$", text[start : end + 1]):
        return "above"
    said = rounding_before(text, start) or _ROUNDING_AFTER.match(text, end)
    return cast(Rounding, said.lastgroup if said else "")


def rounding_before(text: str, start: int) -> re.Match[str] | None:
    return _ROUNDING.search(text, max(0, start - _LOOK_BACK), start)


@cache
def _pattern(language: str) -> re.Pattern[str]:
    scales, unit = any_of(*amounts.scales(language)), unit_pattern(language)
    return re.compile(
        rf"(?P<sign>{_SIGN})?(?:(?P<money>{MONEY}|百分之) ?(?P<late_sign>-)?)?"
        rf"(?:(?P<han>{numerals.MIXED_NUMBER}|{numerals.HAN_NUMBER})"
        rf"(?P<counter>(?= ?(?:{_COUNTER}|{unit})))?"
        rf"|(?<![\d_])(?<!\d\.)(?P<digits>(?!(?<=\w)\.)(?:{amounts.DIGITS}))"
        r"(?:(?: ?[x×*] ?10\^|[eE])\+?(?P<power>-?\d\d?)\b|(?:st|nd|rd|th)\b)?"
        rf"|(?P<words>(?i:{numerals.spelled_pattern(language)})))"
        rf"(?:[ 多余-]?(?!{unit})(?P<scale>(?i:{scales}))(?![a-zà-ÿа-я])(?:(?<=Mio|Mrd|Tsd)\.)?"
        r"|(?P<letter>(?(money)(?i:mm|[kmbt])|[kKMB]))\b)?"
        rf"(?:[ 多余-]?个?(?P<unit>{unit}))?"
    )


def _read(match: re.Match[str], language: str) -> list[Figure]:
    digits, value = match["digits"] or "", _value(match, language)
    if value is None and "," in digits:  # A list, such as 1,2,3.
        return [Figure(each, *match.span(), Decimal(each)) for each in re.findall(r"\d+", digits)]
    if match["han"] and not _counts(match):
        return []
    scale = amounts.scales(language).get((match["scale"] or "").lower(), 1)
    scale *= LETTER_SCALES.get((match["letter"] or "").lower(), 1)
    size = Decimal(scale).scaleb(int(match["power"] or 0))
    last_place = size.scaleb(int(value.as_tuple().exponent) if value else 0)
    if value is not None:
        value *= size
        value = -value if match["sign"] or match["late_sign"] else value
    unit = _unit(match, value, language)
    is_bare = re.fullmatch(r"\d+(\.\d+)*", digits) and (value is None or not (unit or scale > 1))
    before = match.string[max(0, match.start() - _LOOK_BACK) : match.start()]
    is_named = is_bare and "." in digits and _BEFORE_VERSION.search(before)
    figure = Figure(
        match.group().strip(),
        *match.span(),
        value,
        unit,
        scale,
        last_place,
        places=tuple(map(int, digits.split("."))) if is_bare else (),
        is_version=value is None or bool(is_named),
        spelled=not re.search(r"\d", match.group()),
        rounded=rounding_at(match.string, *match.span()),
    )
    return [figure]


def _counts(match: re.Match[str]) -> bool:
    """Chinese numerals also stand in ordinary words, where no measure follows them."""
    large = len(match["han"]) > 1 and re.search("[十百千万亿]", match["han"])
    is_idiom = re.match("十分(?!钟)|十足", match.string[match.start() : match.end() + 2])
    return bool(match["counter"] is not None or match["money"] or large) and not is_idiom


def _value(match: re.Match[str], language: str) -> Decimal | None:
    if match["words"]:
        return numerals.read_spelled(match["words"], language)
    if match["han"]:
        return numerals.read_han(match["han"])
    return next(iter(amounts.read_digits(match["digits"], language)), None)


def _unit(match: re.Match[str], value: Decimal | None, language: str) -> Unit | None:
    name = (match["money"] or match["unit"] or "").replace("百分之", "%")
    # 1990年 is a year and the 1990s a decade, not lengths of time.
    is_year = value is not None and 1000 <= value <= 2200
    return None if is_year and name in ("年", "년", "s", "год", "года") else unit_of(name, language)


def _with_unit_of(low: Figure, high: Figure, text: str) -> Figure:
    """In "5 to 10 million tons", the scale and the unit belong to both ends."""
    if low.value is None or high.value is None or not _RANGE.fullmatch(text[low.end : high.start]):
        return low
    if (low.is_year and not high.is_year) or (low.unit and high.unit and low.unit != high.unit):
        return low
    scale = high.scale if low.scale == 1 and low.value * high.scale < 10 * high.value else 1
    return replace(low.times(scale), unit=low.unit or high.unit)
