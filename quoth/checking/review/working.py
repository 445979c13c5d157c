"""Redoing the arithmetic behind a figure that no passage has. Its inputs must be in one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal

from dateutil.relativedelta import relativedelta

from quoth.checking.calculator import evaluate
from quoth.checking.dates import Date
from quoth.checking.figures import Figure
from quoth.checking.numbers import Numbers, has_day
from quoth.errors import ToolError

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LATER = re.compile(rf"({_DAY.pattern}) ?([+-]) ?(\d{{1,4}}) ?(day|week|month|year)s?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_GROUPING = re.compile(r"(?<=\d),(?=\d{3}\b)")
# Counting, halving and turning one unit into another need no source.
_CONSTANTS = {Decimal(n) for n in (*range(13), "0.5", 24, 52, 60, 365, 1024, 3600)}
_DAYS_TO_SUPPOSE = (1, 15)
"""A worked example may begin or halve a month that is given, as it may suppose a power of ten."""
_SCALES = [Decimal(10) ** (sign * power) for power in (0, 2, 3, 4, 6, 8, 9, 12) for sign in (1, -1)]
_MOST_ROUNDING = Decimal("0.15")


class Working:
    """The sound ones among some expressions. A later one may start from an earlier result."""

    def __init__(self, expressions: Sequence[str], sources: Sequence[Numbers]):
        self._sources = sources
        self._days: set[date] = set()
        dates = (each for source in sources for each in source.dates)
        figures = (each.value for source in sources for each in source.figures)
        years = (Decimal(each.year) for each in dates if each.year)
        self._values = [abs(value) for value in (*figures, *years) if value]
        self._results: dict[str, Decimal] = {}
        for expression in expressions:
            with suppress(ToolError, ValueError, OverflowError):
                self._redo(" ".join(_GROUPING.sub("", expression).split()))

    def giving(self, stated: Figure | Date) -> str | None:
        """Return the working whose result is the figure or date, with that result."""
        return next(self._giving(stated), None)

    def has_constant(self, stated: Figure | Date) -> bool:
        """Whether it is a constant of one of the expressions, as 365 is in a formula shown."""
        used = {Decimal(it) for expression in self._results for it in _NUMBER.findall(expression)}
        return isinstance(stated, Figure) and not stated.unit and stated.value in used & _CONSTANTS

    def _giving(self, stated: Figure | Date) -> Iterator[str]:
        for expression, result in self._results.items():
            if day := _day_of(expression, result):
                if _is_day(stated, day) or (
                    isinstance(stated, Figure) and stated.value == day.year
                ):
                    yield f"{expression} = {day}"
            elif (
                isinstance(stated, Figure)
                and stated.value is not None
                and _rounds_to(abs(result), abs(stated.value), roughly=bool(stated.rounded))
            ):
                yield f"{expression} = {Decimal(f'{result:.8g}').normalize():f}"

    def _redo(self, expression: str) -> None:
        days = list(map(date.fromisoformat, _DAY.findall(expression)))
        inputs = map(Decimal, _NUMBER.findall(_DAY.sub("", expression)))
        if all(map(self._is_given_day, days)) and all(map(self._is_given, inputs)):
            self._results[expression] = result = Decimal(evaluate(_in_days(expression)))
            self._values.append(abs(result))
            self._days.update(filter(None, [_day_of(expression, result)]))

    def _is_given_day(self, day: date) -> bool:
        stated = Date(0, 0, day.year, day.month, day.day)
        if day.day in _DAYS_TO_SUPPOSE:
            stated = stated._replace(year=None, day=None)
        return day in self._days or has_day(stated, self._sources)

    def _is_given(self, number: Decimal) -> bool:
        is_free = number in _CONSTANTS or number.normalize().as_tuple().digits == (1,)
        return is_free or any(_rounds_to(value, number) for value in self._values)


def _in_days(expression: str) -> str:
    """Return it with a number for each date. Months and years are counted on the calendar."""
    while found := _LATER.search(expression):
        start, sign, count, unit = found.groups()
        span = relativedelta(**{f"{unit}s": int(sign + count)})  # type: ignore[arg-type]
        expression = expression.replace(found[0], str(date.fromisoformat(start) + span), 1)
    return _DAY.sub(lambda day: str(date.fromisoformat(day[0]).toordinal()), expression)


def _day_of(expression: str, result: Decimal) -> date | None:
    """Two dates give the days between them, and one gives another date."""
    is_day = len(_DAY.findall(expression)) == 1 and 1 <= result <= date.max.toordinal()
    return date.fromordinal(int(result)) if is_day else None


def _rounds_to(value: Decimal, stated: Decimal, *, roughly: bool = False) -> bool:
    """Tables leave out a figure's millions, and a share may be written as a percentage."""
    last_place = Decimal(1).scaleb(int(stated.normalize().as_tuple().exponent))
    slack = min(last_place if roughly else last_place / 2, stated * _MOST_ROUNDING)
    return any(abs(value * scale - stated) <= slack for scale in _SCALES)


def _is_day(stated: Figure | Date, day: date) -> bool:
    if not isinstance(stated, Date):
        return False
    return (
        stated.month == day.month
        and stated.day in (None, day.day)
        and stated.year in (None, day.year)
    )
