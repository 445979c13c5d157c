"""A figure from the calculator rests on its working, and the working on sourced inputs."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from quoth.checking.exact import unsourced_numbers
from quoth.document.report import Calculation

# What turns one unit into another needs no source.
_CONSTANTS = {"0", "1", "2", "7", "8", "12", "24", "52", "60", "100", "365", "1000", "1024", "3600"}
_MOST_DIGITS = 8


def inputs_of(calculation: Calculation) -> list[str]:
    numbers = re.findall(r"\d+(?:\.\d+)?", calculation.expression)
    return [number for number in dict.fromkeys(numbers) if number not in _CONSTANTS]


def gives(passage: str, number: str) -> bool:
    """Whether the passage has the number, perhaps as a percentage."""
    spellings = (number, f"{(Decimal(number) * 100).normalize():f}%")
    return any(not unsourced_numbers(spelling, [passage]) for spelling in spellings)


def as_passage(calculation: Calculation) -> str:
    """Return the result in each of the ways in which a writer may round it."""
    return f"The result is {' or '.join(dict.fromkeys(_roundings(calculation.result)))}"


def shown_working(calculations: Sequence[Calculation]) -> str:
    return "; ".join(f"{each.expression} = {each.result}" for each in calculations)


def _roundings(result: str) -> Iterator[str]:
    yield result
    value = abs(Decimal(result))
    for digits in range(2, _MOST_DIGITS):
        rounded = Decimal(f"{value:.{digits}g}")
        yield f"{rounded:f}"
        if value < 10:
            yield f"{rounded * 100:f}%"
