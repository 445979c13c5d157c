"""Dates, however they are written."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from quoth.checking.numerals import HAN_NUMBER, read_han
from quoth.checking.spelling import any_of

_YEAR = r"(?P<year>\d{4})(?!\d|[.,]\d)"
_DAY = r"(?<![\d.,])(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?(?![\d%]|[.,:]\d)"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
_HAN = rf"(?:\d{{1,2}}|{HAN_NUMBER})"
_IN_DIGITS = (
    rf"(?<![\d.])(?P<year>(?:1[6-9]|20)\d\d)(?P<gap>[-/.]){_MONTH}(?P=gap)(?P<day>\d\d?)(?!\.?\d)",
    rf"(?<![\d.])(?P<day>\d\d?)(?P<mark>[-/]|\. ?)(?P<month>\d\d?)(?P=mark){_YEAR}",
    r"(?<![\d./])(?P<day>\d\d?)(?P<mark>/)(?P<month>\d\d?)/(?P<year>\d\d)(?![\d/])",
    rf"(?:(?P<year>\d{{4}}|[〇零一二三四五六七八九]{{4}}) ?[年년] ?)?"
    rf"(?<!\d)(?P<month>{_HAN}) ?[月월](?: ?(?P<day>{_HAN}) ?[日号일])?",
)


class Date(NamedTuple):
    start: int
    end: int
    year: int | None
    month: int
    day: int | None


def dates_in(text: str, language: str) -> list[Date]:
    """Return each date that has a month. 3/4/2020 is returned in both of its readings."""
    found: list[Date] = []
    for pattern in _patterns(language):
        matches = list(pattern.finditer(text))
        found += [date for match in matches for date in _readings(match, language)]
        text = pattern.sub(lambda match: "\0" * len(match.group()), text)
    return found


def _readings(match: re.Match[str], language: str) -> Iterator[Date]:
    parts = match.groupdict()
    year, day = _number(parts.get("year")), _number(parts.get("day"))
    year = year + 2000 if year is not None and year < 100 else year
    month = _months(language).get(parts["month"].lower()) or _number(parts["month"]) or 0
    yield Date(*match.span(), year, month, day)
    if parts.get("mark") in ("/", "-") and day:
        yield Date(*match.span(), year, day, month)


def _number(text: str | None) -> int | None:
    return None if text is None else int(text if text.isdecimal() else read_han(text))


@cache
def _patterns(language: str) -> list[re.Pattern[str]]:
    names = _months(language)
    # In lower case, "may" and "march" are verbs.
    spellings = [*map(str.capitalize, names), *map(str.upper, names)]
    spellings += [name for name in names if name not in _months("en")]
    month = rf"(?<![^\W\d])(?P<month>{any_of(*spellings)})(?![^\W\d])"
    alone = any_of(*(name.capitalize() for name in _months("en") if len(name) > 4))
    in_words = (
        rf"{_DAY}\.?(?: of| de)?[ -]{month}(?:\.?,?(?: de)?[ -]{_YEAR})?",
        rf"{month}\.? (?:the )?{_DAY}(?:,? {_YEAR})?",
        rf"{month}\.?,?(?: of| de)?[ -]{_YEAR}",
        rf"\b(?P<month>{alone}|June|July|(?<=[Ii]n )May)\b(?! [A-Z])",
    )
    return [re.compile(pattern) for pattern in (*_IN_DIGITS, *in_words)]


@cache
def _months(language: str) -> dict[str, int]:
    from babel.dates import get_month_names

    return {"sept": 9} | {
        name.lower().rstrip("."): number
        for locale in {"en", language}
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, locale).items()
        if "月" not in name and not re.search(r"\d", name)
    }


def months_named(text: str, language: str) -> set[int]:
    """Return the months that `text` may name, as in a table's heads or "March and April"."""
    months = _months(language)
    return {months[word] for word in re.findall(r"\w+", text.lower()) if word in months}
