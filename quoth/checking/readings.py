"""The other values that a text's words give: "one in five" is 20%, and "3 pm" is 15:00."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import chain, pairwise, zip_longest

from quoth.checking import numerals
from quoth.checking.figures import Figure, rounding_at
from quoth.checking.spelling import any_of
from quoth.checking.units import CLOCK, PERCENT, Unit, unit_of, unit_pattern
from quoth.text import amounts

_COUNTS = {"single": 1, "once": 1, "both": 2, "pair": 2, "couple": 2, "twice": 2, "doubled": 2}
_COUNTS |= {"double": 2, "doubles": 2, "triple": 3, "tripled": 3, "thrice": 3, "beide": 2}
_PARTS = {"half": 2, "halved": 2, "quarter": 4, "hälfte": 2, "drittel": 3, "viertel": 4, "半": 2}
_PERIODS = {"hourly": "1 hour", "daily": "1 day", "weekly": "1 week", "fortnight": "2 week"}
_PERIODS |= {"monthly": "1 month", "quarterly": "3 month", "yearly": "1 year", "annual": "1 year"}
_PERIODS |= {"täglich": "1 day", "wöchentlich": "1 week", "monatlich": "1 month"}
_PERIODS |= {"jährlich": "1 year"}
_OUT_OF = re.compile(r" (?:in|out of|of|von|sur|de cada)(?: every)? |-in-|/")
_HAN = rf"(\d+|{numerals.HAN_NUMBER})"
_CLOCK = re.compile(
    r"(?<![\d:.])(?P<late>下午|晚上)?(?P<hour>2[0-4]|[01]?\d)(?:[:.h点时](?P<minute>[0-5]\d|半))?"
    r"(?!\d) ?(?P<mark>(?i:[ap]\.?m\b|uhr|o'clock|h\b)|[点时])?|\b(?P<word>noon|midnight)"
)
_SHORT_YEAR = re.compile(r"(?:\b(\d\d)\d\d[-/]|FY ?|(?<!\d)')(\d\d)(?!\d)|(\d\d)世纪(\d0)年代")
# A unit's spelling may mean another: pounds are money, and $5m is no length.
_ALSO = {"¥": "yuan", "pound": "£", "cent": "pence"}


def other_readings(text: str, figures: list[Figure], language: str) -> list[Figure]:
    """Each has the span of the words that give it, and may stand for any figure there."""
    taken = {at for figure in figures for at in range(figure.start, figure.end)}
    found = chain(
        (it for it in _words(text, language) if not {it.start, it.end - 1} <= taken),
        _shares(text, figures, language),
        _clock_times(text),
        _years(text),
        _sums(text, figures),
        _namesakes(figures),
    )
    return list(found)


def _at(text: str, span: tuple[int, int], value: Decimal | int, unit: Unit | None = None) -> Figure:
    figure = Figure(text[slice(*span)], *span, Decimal(value), unit, last_place=Decimal(0))
    return replace(figure, spelled=True, rounded=rounding_at(text, *span))


def _words(text: str, language: str) -> Iterator[Figure]:
    known = _COUNTS | numerals.ordinals(language) | amounts.scales(language)
    known = {word: value for word, value in known.items() if value <= 1000}
    spellings = any_of(*known).replace(r"\ ", "[ -]")
    for word in re.finditer(rf"(?<!\d )\b(?:{spellings})\b", text, re.IGNORECASE):
        yield _at(text, word.span(), known.get(word[0].lower().replace("-", " "), 0))
    for word in re.finditer(r"(?<=\w )(?:[IVX]|[IVXLC]{2,8})\b(?!')", text):
        yield _at(text, word.span(), numerals.read_roman(word[0]))
    for word in re.finditer(any_of(*_PERIODS), text):
        count, unit = _PERIODS[word[0]].split()
        yield _at(text, word.span(), int(count), unit_of(unit))
    one = rf"(?:\b(half )?(?:an?|per|each|every|the|pro) |[每/]|(半))({unit_pattern(language)})"
    for word in re.finditer(one, text):
        value = Decimal("0.5") if word[1] or word[2] else 1
        yield _at(text, word.span(), value, unit_of(word[3], language))


def _shares(text: str, figures: list[Figure], language: str) -> Iterator[Figure]:
    """As in "a third", "half a million", "a quarter of a point" and "one and a half years"."""
    scales, unit = amounts.scales(language), unit_pattern(language)
    of_what = re.compile(rf"(?: of)?(?: an?)? ?({any_of(*scales)})? ?({unit})?")
    joints = (" ", " and ", "个")
    wholes = {
        it.end + len(by): it for it in figures for by in joints if text.startswith(by, it.end)
    }
    for (start, end), share in _fractions(text, figures):
        yield _at(text, (start, end), share * 100, PERCENT)
        if of := of_what.match(text, end):
            scale, measure = scales.get(of[1], 1), unit_of(of[2] or "", language)
            yield _at(text, (start, of.end()), share * scale, measure)
            if (whole := wholes.get(start)) and whole.value:
                value = (whole.value + share) * scale
                yield _at(text, (whole.start, of.end()), value, measure or whole.unit)


def _fractions(text: str, figures: list[Figure]) -> Iterator[tuple[tuple[int, int], Decimal]]:
    for some, all_ in pairwise(figures):
        is_ratio = _OUT_OF.fullmatch(text[some.end : all_.start]) and not (
            some.unit or all_.is_year
        )
        if is_ratio and some.value and all_.value and some.value < all_.value:
            end = all_.start + len(all_.text.split()[0]) if all_.unit else all_.end
            yield (some.start, end), some.value / all_.value
    parts = {word: n for word, n in numerals.ordinals("en").items() if 2 < n <= 10} | _PARTS
    counts = {figure.end + 1: figure for figure in figures if figure.spelled}
    for part in re.finditer(rf"(?:\b(an? )?|(?=半))((?i:{any_of(*parts)}))(?:s?\b|(?<=半))", text):
        count, size = counts.get(part.start()), parts.get(part[2].lower(), 2)
        if count or part[1] or size == 2:
            span = (count.start if count else part.start(), part.end())
            yield span, ((count and count.value) or Decimal(1)) / size
    for part in re.finditer(rf"{_HAN}分之{_HAN}|{_HAN}成(?![为员本功立])", text):
        below, above = map(numerals.read_han, (part[1] or "十", part[2] or part[3]))
        yield part.span(), above / (below or Decimal(1))


def _clock_times(text: str) -> Iterator[Figure]:
    """The value is in minutes since midnight."""
    for time in _CLOCK.finditer(text):
        if time["word"]:
            yield _at(text, time.span(), 720 * (time["word"] == "noon"), CLOCK)
        elif time["mark"] or (time["minute"] and "." not in time[0]):
            hour, half = (
                int(time["hour"]),
                "p" if time["late"] else (time["mark"] or "?")[0].lower(),
            )
            hour = {"a": hour % 12, "p": hour % 12 + 12}.get(half, hour % 24)
            minute = int((time["minute"] or "0").replace("半", "30"))
            yield _at(text, time.span(), hour * 60 + minute, CLOCK)


def _years(text: str) -> Iterator[Figure]:
    for year in _SHORT_YEAR.finditer(text):
        centuries = [int(year[3]) - 1] if year[3] else [int(year[1])] if year[1] else [19, 20]
        span = year.span() if year[3] else year.span(2)
        for century in centuries:
            value = century * 100 + int(year[2] or year[4])
            yield replace(_at(text, span, value), places=(value,), rounded="")


def _sums(text: str, figures: list[Figure]) -> Iterator[Figure]:
    """As in "2 hours 30 minutes"."""
    for big, small in pairwise(figures):
        if big.unit and small.unit and big.value and small.value:
            is_next = text[big.end : small.start] in ("", " ", " and ", ", ")
            if is_next and big.unit.measure == small.unit.measure and big.unit > small.unit:
                value = big.value * big.unit.size / small.unit.size + small.value
                yield _at(text, (big.start, small.end), value, small.unit)


def _namesakes(figures: list[Figure]) -> Iterator[Figure]:
    for figure, after in zip_longest(figures, figures[1:]):
        for spelling, other in _ALSO.items():
            if figure.unit == unit_of(spelling) and spelling in figure.text:
                yield replace(figure, unit=unit_of(other))
        last = after if after and after.start == figure.end + 1 else figure
        if re.fullmatch(r"[\d.,]+m", last.text):
            yield replace(figure.times(10**6), unit=None)
