"""The exact rule for figures and dates: each must be in the evidence, in some spelling."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import chain

from quoth.checking.dates import Date, dates_in
from quoth.checking.figures import Figure, figures_in
from quoth.checking.finding import Fault, Finding, contradicted, unconfirmed
from quoth.checking.numerals import ORDINALS, SCALES
from quoth.checking.spelling import shown
from quoth.checking.units import UNIT, Unit, conversions, unit_of, units_named
from quoth.text.terms import terms

# Words that give a number without being one. They vouch for a figure, and need no source.
_IMPLIED = ORDINALS | {"single": 1, "once": 1, "both": 2, "pair": 2, "couple": 2, "twice": 2}
_IMPLIED |= {"double": 2, "doubled": 2, "doubles": 2, "triple": 3, "tripled": 3, "half": 50}
_IMPLYING = re.compile(rf"\b(?:{'|'.join(_IMPLIED)})\b", re.IGNORECASE)
_ONE_OF_A_UNIT = re.compile(rf"(?:\b(?:an?|per|each|every|the) |每)(?P<unit>{UNIT})")
_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_PERIODS |= {"yearly": "year", "annual": "year"}
_RATE = re.compile(rf"(?:\b(?:per|each|every) |每)(?P<unit>{UNIT})")
_SHORT_YEAR = re.compile(r"\b(\d\d)\d\d[-/](\d\d)\b")
_LARGEST_COUNT = 10
_MOST_ROUNDING = Decimal("0.05")
_MOST_UNDERSTATEMENT = Decimal("0.1")
_NEAR = 30
_SAME_PLACE = 3


@dataclass(frozen=True)
class Numbers:
    """The figures and dates of one text."""

    text: str
    undated: str
    """The text with its dates blanked out."""
    figures: list[Figure]
    dates: list[Date]


@lru_cache(maxsize=512)
def numbers_in(text: str, language: str) -> Numbers:
    dates = dates_in(text, language)
    rest = list(text)
    for date in dates:
        rest[date.start : date.end] = "\0" * (date.end - date.start)
    undated = "".join(rest)
    return Numbers(text, undated, figures_in(undated, language), dates)


def number_faults(claim: Numbers, evidence: list[Numbers]) -> Iterator[tuple[range, Finding]]:
    """Yield the place of each figure or date that the evidence lacks, and what is wrong."""
    for figure in claim.figures:
        if not _is_article(figure) and not any(_vouches(each, figure) for each in evidence):
            yield range(figure.start, figure.end), _figure_fault(claim, figure, evidence)
    held = {date.start for date in claim.dates if _has_date(date, evidence)}
    for date in claim.dates:
        if date.start not in held:
            yield range(date.start, date.end), _date_fault(claim, date, evidence)
    yield from _rate_faults(claim.text, " ".join(each.text for each in evidence))


def missing_values(claim: Numbers, evidence: list[Numbers]) -> list[Figure | Date]:
    """Return the figures and dates that no passage has in any sign, scale or rounding.

    Whether the one that is there means what the claim says is for a reader of both to decide.
    """
    values = [each for source in evidence for each in _scaled_figures(source)]

    def is_there(figure: Figure) -> bool:
        is_count = figure.spelled and not figure.unit and (figure.value or 0) <= _LARGEST_COUNT
        loose = replace(figure, value=figure.value and abs(figure.value))
        loose = replace(loose, rounded=figure.rounded or "about")
        return is_count or _is_article(figure) or any(same_figure(loose, each) for each in values)

    dates = (date for date in claim.dates if not _has_date(date, evidence))
    return [*(figure for figure in claim.figures if not is_there(figure)), *dates]


def _scaled_figures(source: Numbers) -> Iterator[Figure]:
    """A table gives its scale once, above all its figures."""
    lowered = source.text.lower()
    scales = {1, *(size for word, size in SCALES.items() if word in lowered)}
    for figure in chain(_all_figures(source), _single_units(source.text)):
        if figure.value is None:
            yield figure
        else:
            yield from (replace(figure, value=abs(figure.value) * it, rounded="") for it in scales)


def same_figure(stated: Figure, source: Figure) -> bool:
    if stated.is_version or source.value is None or stated.value is None:
        return _same_version(stated, source)
    if stated.unit and source.unit:
        values = conversions(source.value, source.unit, stated.unit)
        converted = stated.unit != source.unit
        return any(_agrees(stated, value, source, converted=converted) for value in values)
    return _agrees(stated, source.value, source) or (
        source.is_version and _same_version(stated, source)
    )


def _same_version(stated: Figure, source: Figure) -> bool:
    """3.7 may stand for 3.7.17, and 3.7.0 for 3.7."""
    padded = (*source.places, 0, 0)[: len(stated.places)]
    if not stated.places or not source.places:
        return stated.value is not None and stated.value == source.value
    return stated.places == padded and (len(stated.places) > 1 or stated.unit is None)


def _agrees(stated: Figure, value: Decimal, source: Figure, *, converted: bool = False) -> bool:
    """A figure may be rounded where it says that it is, or where its unit was converted."""
    if stated.value is None or stated.value == value:
        return stated.value is not None
    gap = (value - stated.value) / abs(value or Decimal(1))
    if (source.rounded and not converted) or _is_year(stated):
        return False
    if stated.rounded in ("above", "below"):
        return 0 < gap * (1 if stated.rounded == "above" else -1) <= _MOST_UNDERSTATEMENT
    last_place = Decimal(1).scaleb(int(stated.value.normalize().as_tuple().exponent))
    rounds = abs(value - stated.value) <= last_place / 2
    return rounds and abs(gap) <= (_MOST_ROUNDING if stated.rounded else converted / Decimal(50))


def _is_year(figure: Figure) -> bool:
    return (
        len(figure.places) == 1 and 1000 <= figure.places[0] <= 2200 and figure.places[0] % 100 > 0
    )


def _is_article(figure: Figure) -> bool:
    """ "One" and 一个 mostly count nothing."""
    return figure.spelled and figure.value == 1 and (not figure.unit or len(figure.text) == 2)


def _vouches(evidence: Numbers, stated: Figure) -> bool:
    known = chain(_all_figures(evidence), _single_units(evidence.text) if stated.unit else ())
    matching = [each for each in known if same_figure(stated, each)]
    if not stated.unit or any(each.unit for each in matching):
        return bool(matching)
    # The source gives the bare number, as a table does. Its unit may be named elsewhere.
    named = {unit for unit in units_named(evidence.text) if unit.measure == stated.unit.measure}
    other = any(each.unit and each.value == stated.value for each in evidence.figures)
    return bool(matching) and not other and (stated.unit in named or not named)


def _all_figures(evidence: Numbers) -> Iterator[Figure]:
    yield from evidence.figures
    text = evidence.text
    values = [date.year for date in evidence.dates if date.year]
    values += [date.day for date in evidence.dates if date.day]
    values += [_IMPLIED[word.lower()] for word in _IMPLYING.findall(text)]
    values += [int(century + year) for century, year in _SHORT_YEAR.findall(text)]
    values += [int(end) for _, end in _SHORT_YEAR.findall(text)]
    yield from (Figure("", 0, 0, Decimal(value), places=(value,)) for value in values)


def _single_units(text: str) -> Iterator[Figure]:
    """An hour, each hour and hourly all give "1 hour"."""
    units = [*_ONE_OF_A_UNIT.findall(text), *(_PERIODS[word] for word in _PERIODS if word in text)]
    yield from (Figure("", 0, 0, Decimal(1), unit_of(unit)) for unit in units)


def _figure_fault(claim: Numbers, figure: Figure, evidence: list[Numbers]) -> Finding:
    # A writer may count what the source lists.
    counted = figure.spelled and not figure.unit and (figure.value or 0) <= _LARGEST_COUNT
    rival = _rival(claim, figure, evidence, counted=counted)
    if rival:
        reason = f"The source has {shown(rival)}, not {shown(figure.text)}."
        return contradicted(Fault.NUMBER, reason)
    fault = Fault.UNSETTLED if counted else Fault.NUMBER
    return unconfirmed(fault, f"{shown(figure.text)} is not in the source.")


def _rival(claim: Numbers, stated: Figure, evidence: list[Numbers], *, counted: bool) -> str | None:
    """Return the figure that the source has where the claim has `stated`."""
    around, thing = _context(claim, stated), _counted(claim, stated)
    scored = [
        (len(around & _context(source, figure)) + _likeness(stated, figure), figure.text)
        for source in evidence
        for figure in source.figures
        if not _is_article(figure)
        and _likeness(stated, figure)
        and (not counted or thing & _counted(source, figure))
        and not any(same_figure(each, figure) for each in claim.figures)
    ]
    score, text = max(scored, default=(0, ""))
    return text if score >= _SAME_PLACE else None


def _counted(numbers: Numbers, figure: Figure) -> set[str]:
    return set(terms(numbers.text[figure.end : figure.end + _NEAR])[:3])


def _likeness(stated: Figure, other: Figure) -> int:
    if stated.unit and other.unit:
        return 2 * (stated.unit.measure == other.unit.measure or stated.value == other.value)
    if stated.is_version or other.is_version or _is_year(stated) or _is_year(other):
        return 2 * (stated.is_version == other.is_version and _is_year(stated) == _is_year(other))
    return int(stated.unit == other.unit or stated.value == other.value)


def _context(numbers: Numbers, figure: Figure) -> set[str]:
    before = numbers.text[max(0, figure.start - _NEAR) : figure.start]
    return set(terms(f"{before} {numbers.text[figure.end : figure.end + _NEAR]}"))


def _has_date(stated: Date, evidence: list[Numbers]) -> bool:
    """A source often gives the year once, and then days without it."""
    year_named = any(str(stated.year) in each.text for each in evidence)
    return any(
        date.month == stated.month
        and stated.day in (None, date.day)
        and (stated.year in (None, date.year) or (date.year is None and year_named))
        for each in evidence
        for date in each.dates
    )


def _date_fault(claim: Numbers, stated: Date, evidence: list[Numbers]) -> Finding:
    written = shown(claim.text[stated.start : stated.end])
    for source in evidence:
        for date in source.dates:
            pairs = [pair for pair in zip(stated[2:], date[2:], strict=True) if all(pair)]
            if len(pairs) > 1 and sum(ours != theirs for ours, theirs in pairs) == 1:
                rival = shown(source.text[date.start : date.end])
                return contradicted(Fault.NUMBER, f"The source has {rival}, not {written}.")
    return unconfirmed(Fault.NUMBER, f"The date {written} is not in the source.")


def _rate_faults(claim: str, evidence: str) -> Iterator[tuple[range, Finding]]:
    rates: dict[Unit | None, str] = {
        unit_of(m["unit"]): m.group() for m in _RATE.finditer(evidence)
    }
    for match in _RATE.finditer(claim):
        if rates and (unit := unit_of(match["unit"])) not in units_named(evidence):
            rivals = [
                text for other, text in rates.items() if other and unit and other[0] == unit[0]
            ]
            if rivals:
                reason = f"The source has {shown(rivals[0])}, not {shown(match.group())}."
                yield range(*match.span()), contradicted(Fault.NUMBER, reason)
