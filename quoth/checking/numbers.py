"""The exact rule for figures and dates: each must be in the evidence, as a value.

`source_of` is strict: it finds the figure that says the same. `missing_values` is lenient: it asks
the same of every reading that the passages allow, and leaves the meaning to whoever reads both.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from quoth.checking.dates import Date, dates_in, months_named
from quoth.checking.figures import Figure, figures_in
from quoth.checking.readings import other_readings
from quoth.checking.tables import scales_named, tables_in, unfigured, with_tabs
from quoth.checking.units import CLOCK, PERCENT, Unit, conversions, units_named
from quoth.text import amounts

_LARGEST_COUNT = 12
_SHARE_STEP = Decimal(5)
_USUAL_SCALES = (10**3, 10**4, 10**6, 10**8, 10**9)
_UNSAID_ROUNDING = Decimal("0.02")
_ROUNDING = Decimal("0.05")
_SAID_ROUNDING = Decimal("0.12")


class _Scaled(NamedTuple):
    figures: list[Figure]
    values: set[Decimal | None]


@dataclass(frozen=True, eq=False)
class Numbers:
    """The figures and dates of one text."""

    text: str
    language: str
    undated: str
    """The text with its dates blanked out."""
    figures: list[Figure]
    dates: list[Date]
    _by_scale: dict[int, _Scaled] = field(default_factory=dict, init=False)

    @cached_property
    def readings(self) -> list[Figure]:
        """Its figures, and all else that it gives as a value."""
        parts = [(date, part) for date in self.dates for part in (date.year, date.day) if part]
        dated = (Figure(str(n), at.start, at.end, Decimal(n), places=(n,)) for at, n in parts)
        return [*self.figures, *other_readings(self.undated, self.figures, self.language), *dated]

    @cached_property
    def units(self) -> list[Unit]:
        return list(units_named(self.text, self.language))

    @cached_property
    def guesses(self) -> list[Figure]:
        """Its readings, its cells under their heads, and what a misread text may have meant."""
        tables = tables_in(with_tabs(self.text), self.language)
        cells = "\n".join(cell.meant for table in tables for cell in table.cells)
        return [*self.readings, *figures_in(cells, self.language), *_misreadings(self)]

    @cached_property
    def scales(self) -> set[int]:
        return set(scales_named(self.text, self.language))

    def at_scale(self, size: int) -> _Scaled:
        """Return its guesses, each once, if its bare figures are in thousands, say."""
        if size not in self._by_scale:
            figures = {replace(_scaled(it, size), start=0, end=0) for it in self.guesses}
            self._by_scale[size] = _Scaled(list(figures), {it.value for it in figures})
        return self._by_scale[size]

    def ways_to_read(self, figure: Figure) -> list[Figure]:
        """A cell's scale is in its heads, as in "Sales ($m): 950". Alone, it may have any."""
        is_lone_cell = self.text.strip("() .") == figure.text and not figure.is_year
        scales = _USUAL_SCALES if is_lone_cell else scales_named(self.text, self.language)
        scaled = (_scaled(figure, size) for size in scales)
        return [*(each for each in self.readings if each.covers(figure)), *scaled]


@lru_cache(maxsize=512)
def numbers_in(text: str, language: str) -> Numbers:
    dates = dates_in(text, language)
    rest = list(text)
    for date in dates:
        rest[date.start : date.end] = "\0" * (date.end - date.start)
    undated = "".join(rest)
    return Numbers(text, language, undated, figures_in(undated, language), dates)


def missing_values(claim: Numbers, evidence: Sequence[Numbers]) -> list[Figure | Date]:
    """Return the figures and dates that no passage has in any spelling, sign, scale or rounding."""
    named = {1, *(size for each in evidence for size in each.scales)}
    # A table may have been parted from the line that gives its scale.
    unscaled = _USUAL_SCALES if named == {1} and any("\t" in it.text for it in evidence) else ()

    def is_there(figure: Figure) -> bool:
        return any(
            any(_may_hold(source, size, way, claim.language) for size in named)
            or any(way.value in source.at_scale(size).values for size in unscaled if way.value)
            for way in claim.ways_to_read(figure)
            for source in evidence
        )

    figures = (each for each in claim.figures if needs_source(each, claim) and not is_there(each))
    dates = (each for each in unsourced_dates(claim, evidence) if not _has_parts(each, evidence))
    return [*figures, *dates]


@lru_cache(maxsize=20_000)
def _may_hold(source: Numbers, size: int, stated: Figure, language: str) -> bool:
    """A claim is tried against many sets of the same passages."""
    return any(_could_be(stated, each, language) for each in source.at_scale(size).figures)


def needs_source(figure: Figure, claim: Numbers) -> bool:
    """A writer may count what the source lists, and the 2 of HER2 is part of a name."""
    if re.search(r"[A-Za-z]$|[A-Z]{2}-$", claim.text[: figure.start]) and figure.text[0].isdigit():
        return figure.is_version
    is_article = figure.spelled and figure.value == 1 and len(figure.text) == 2
    is_count = figure.spelled and not figure.unit and (figure.value or 0) <= _LARGEST_COUNT
    is_ratio = any(" in " in it.text and it.covers(figure) for it in claim.readings)
    return not is_article and (is_ratio or not is_count)


def source_of(stated: Figure, source: Numbers) -> Iterator[Figure]:
    """Return the figures that have the stated size and unit. Their sign may differ."""
    # The unit of a bare number may be named elsewhere.
    alike = [it for it in source.units if stated.unit and it.measure == stated.unit.measure]
    takes_bare = not alike or stated.unit in alike
    return (it for it in source.readings if (it.unit or takes_bare) and same_figure(stated, it))


def same_figure(stated: Figure, source: Figure, *, leniently: bool = False) -> bool:
    if stated.is_version or source.value is None or stated.value is None:
        return _same_version(stated, source)
    if (stated.unit == CLOCK) != (source.unit == CLOCK):
        return False
    values = [source.value]
    if stated.unit and source.unit:
        values = conversions(source.value, source.unit, stated.unit)
    return any(_rounds_to(abs(value), stated, source, leniently=leniently) for value in values) or (
        source.is_version and _same_version(stated, source)
    )


def _same_version(stated: Figure, source: Figure) -> bool:
    """3.7 may stand for 3.7.17, and 3.7.0 for 3.7."""
    if not stated.places or not source.places:
        return stated.value is not None and stated.value == source.value
    return stated.places == (*source.places, 0, 0)[: len(stated.places)]


def _rounds_to(value: Decimal, stated: Figure, source: Figure, *, leniently: bool) -> bool:
    """A figure may drop its last digits. It may drop more where it says that it does."""
    size = abs(stated.value or Decimal(0))
    is_same_bound = stated.rounded == source.rounded and stated.rounded in ("above", "below")
    is_exact = stated.unit == CLOCK or (stated.is_year and source.is_year and not stated.rounded)
    if size == value or not size or is_exact or is_same_bound:
        return size == value
    # "A third" and "one in seven" are round figures, although their percentages are not.
    is_share = stated.spelled and stated.unit == PERCENT and not stated.text.endswith("cent")
    _, digits, exponent = size.normalize().as_tuple()
    step = _SHARE_STEP if is_share else Decimal(5 if digits[-1] == 5 else 1).scaleb(int(exponent))
    off = abs(value - size)
    if stated.rounded == ("above" if value > size else "below"):
        return off < step and off <= size / 2
    if stated.rounded:
        return stated.rounded == "about" and off < step and off <= value * _SAID_ROUNDING
    is_converted = is_share or bool(stated.unit and source.unit and stated.unit != source.unit)
    is_rough = is_converted or (leniently and (size >= 100 or stated.unit == PERCENT))
    is_near = off <= value * (_ROUNDING if leniently else _UNSAID_ROUNDING)
    if off <= stated.last_place / 2:
        return leniently or is_near
    return is_rough and is_near and off <= step / 2


def _could_be(stated: Figure, source: Figure, language: str) -> bool:
    """Units are held to, but writers give a change of 25 basis points as 0.25% too."""
    if language not in ("en", "de", "zh") and not stated.rounded and not stated.is_year:
        stated = replace(stated, rounded="about")  # Its word for that would not be known.
    ours, theirs = stated.unit, source.unit
    if (
        ours
        and theirs
        and CLOCK not in (ours, theirs)
        and not conversions(Decimal(1), theirs, ours)
    ):
        if {ours.measure, theirs.measure} == {"share", "points"}:
            source = replace(source, unit=theirs._replace(measure=ours.measure))
        elif re.search(r"\d ?[^\W\d]$", source.text):  # One letter may be no unit at all.
            source = replace(source, unit=None)
    return same_figure(stated, source, leniently=True)


def _scaled(figure: Figure, size: int) -> Figure:
    return figure.times(size) if figure.scale == 1 and figure.unit != PERCENT else figure


def _misreadings(numbers: Numbers) -> Iterator[Figure]:
    """1.200 may be German, 12 345 two cells, 0.05 a share, and 5000 in a unit named elsewhere."""
    units = units_named(unfigured(numbers.text, numbers.language), numbers.language)
    for figure in numbers.figures:
        if figure.places and not figure.is_year:
            yield from (replace(figure, unit=unit) for unit in units)
        digits = re.search(amounts.DIGITS, figure.text)
        if not digits or not figure.value:
            continue
        others = {*amounts.read_digits(digits[0], numbers.language)} - {abs(figure.value)}
        for value in others if re.fullmatch(r"\d+[.,]\d{3}", digits[0]) else ():
            yield replace(figure, value=value * figure.scale, places=(), is_version=False)
        for part in re.findall(r"\d+", digits[0]) if " " in digits[0] else ():
            yield replace(figure, value=Decimal(part))
        if figure.unit == PERCENT:
            yield replace(figure, value=figure.value / 100, unit=None)
        elif not figure.unit and abs(figure.value) < 1:
            yield replace(figure, value=figure.value * 100, unit=PERCENT)


def unsourced_dates(claim: Numbers, evidence: Sequence[Numbers]) -> list[Date]:
    """A date with two readings needs a source for one."""
    held = {date.start for date in claim.dates if _has_date(date, evidence)}
    return list({date.start: date for date in claim.dates if date.start not in held}.values())


def has_day(stated: Date, evidence: Sequence[Numbers]) -> bool:
    """Whether the date is there, whole or in its parts."""
    return _has_date(stated, evidence) or _has_parts(stated, evidence)


def _has_date(stated: Date, evidence: Sequence[Numbers]) -> bool:
    """A source often gives the year once, and then days without it."""
    return any(
        date.month == stated.month
        and stated.day in (None, date.day)
        and (stated.year in (None, date.year) or (not date.year and _has(stated.year, evidence)))
        for each in evidence
        for date in each.dates
    )


def _has_parts(stated: Date, evidence: Sequence[Numbers]) -> bool:
    """As in "4 to 6 March", "2024-03" or a table with a column for each month."""
    months = {date.month for each in evidence for date in each.dates}
    months.update(*(months_named(each.text, each.language) for each in evidence))
    short = rf"(?<!\d)(?:\d{{4}}[-/.]0?{stated.month}|0?{stated.month}[-/.]\d{{4}})(?!\d)"
    has_month = stated.month in months or any(re.search(short, each.text) for each in evidence)
    days = {figure.value for each in evidence for figure in each.figures}
    return has_month and stated.day in (None, *days) and _has(stated.year, evidence)


def _has(year: int | None, evidence: Sequence[Numbers]) -> bool:
    return not year or any(
        str(year) in each.text or any(it.value == year for it in each.readings) for each in evidence
    )
