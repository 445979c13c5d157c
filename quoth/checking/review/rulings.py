"""Reading the judge's lines, such as "4-5 E3.2 E7.1-2 reasoned = 80 - 50"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, cast, get_args

from quoth.document.sentence import Ground
from quoth.errors import ToolError
from quoth.text.sentences import Bounds

Word = Literal[
    "supported",
    "reasoned",
    "advice",
    "example",
    "transition",
    "missing",
    "background",
    "unconfirmed",
    "contradicted",
]
Parts = Mapping[str, Sequence[Bounds]]
"""The numbered parts of each passage that the judge was shown."""

_RANGE = r"(\d{1,4})(?: ?[-–] ?(\d{1,4}))?"
_LINE = re.compile(
    rf"\W*(?P<numbers>\d[\d,<> –-]*)(?P<before>.*?)"
    rf"\b(?P<word>{'|'.join(get_args(Word))})\b(?P<after>.*)",
    re.IGNORECASE | re.DOTALL,
)
_POINTER = re.compile(r"\b(E\d+)\.(\d{1,4})(?:[-–](?:E\d+\.)?(\d{1,4}))?")
_WORD = re.compile(r"(?!\band\b)\b[^\W\d_]{2,}|[^\x00-\u2fff\u3000-\u303f\uff00-\uffef]")
_MUST_POINT: tuple[Word, ...] = ("supported", "reasoned", "example")
_LONGEST_REASON = 400


@dataclass(frozen=True)
class Ruling:
    word: Word
    grounds: tuple[Ground, ...] = ()
    working: tuple[str, ...] = ()
    reason: str = ""


def read_rulings(lines: Sequence[str], parts: Parts) -> dict[int, Ruling]:
    """Return the ruling on each number. A pointer to words that are not there is refused."""
    rulings: dict[int, Ruling] = {}
    for line in (each for given in lines for each in given.splitlines() if each.strip()):
        if not (found := _LINE.fullmatch(line)):
            raise ToolError(f"{line[:80]!r} needs a number, then its pointers, then a verdict.")
        numbers = re.findall(_RANGE, re.sub("[<>]", "", found["numbers"]))
        ruling = _ruling(found, parts)
        rulings |= {n: ruling for first, last in numbers for n in _between(first, last)}
    return rulings


def _ruling(found: re.Match[str], parts: Parts) -> Ruling:
    word, after = cast(Word, found["word"].lower()), found["after"]
    if word in ("unconfirmed", "contradicted"):
        reason = after.strip(" :：-")[:_LONGEST_REASON]
        return Ruling(word, _grounds(found["before"], parts, strict=False), reason=reason)
    if _WORD.search(found["before"]):  # As in "not supported".
        raise ToolError(f"{found.group()[:80]!r} has words before its verdict. Give one verdict.")
    pointers, _, working = after.partition("=")
    grounds = _grounds(f"{found['before']} {pointers}", parts, strict=True)
    if word in _MUST_POINT and not grounds and "R" not in found["before"].split():
        raise ToolError(f"{found.group()[:80]!r} points to nothing. Give a part such as E3.2.")
    expressions = (each.strip(" =").partition("=")[0].strip() for each in working.split(";"))
    return Ruling(word, grounds, tuple(filter(None, expressions)))


def _grounds(text: str, parts: Parts, *, strict: bool) -> tuple[Ground, ...]:
    grounds = []
    for name, first, last in _POINTER.findall(text):
        for number in _between(first, last):
            if 1 <= number <= len(parts.get(name, ())):
                grounds.append(Ground(name, *parts[name][number - 1]))
            elif strict:
                raise ToolError(f"There is no {name}.{number}. Point only to what you were shown.")
    return tuple(dict.fromkeys(grounds))


def _between(first: str, last: str) -> range:
    return range(int(first), int(last or first) + 1)
