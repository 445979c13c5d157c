"""The words of a sentence in their order, for the rules that care where a word stands."""

import re
from functools import lru_cache
from typing import NamedTuple

from quoth.text.terms import CJK, terms

_TOKEN = re.compile(rf"{CJK.pattern.rstrip('+')}|[^\W\u3040-\ud7af]+(?:[.,]\d+|\.\w{{2,}})*")
_PARTICLES = set("的了是在和与也都会被把将对就而并或之其所")


class Token(NamedTuple):
    stem: str
    start: int
    end: int


@lru_cache(maxsize=2048)
def tokens_of(text: str) -> tuple[Token, ...]:
    """Return the words that carry meaning. In Chinese each character counts as a word."""
    found = (Token(" ".join(terms(each.group())), *each.span()) for each in _TOKEN.finditer(text))
    return tuple(token for token in found if token.stem and token.stem not in _PARTICLES)


def stems_of(text: str) -> list[str]:
    return [token.stem for token in tokens_of(text)]


def pattern(english: str, chinese: str) -> re.Pattern[str]:
    """Compile alternatives, which are separated by spaces. An underscore stands for a space."""
    spaced, unspaced = ("|".join(each.split()).replace("_", " ") for each in (english, chinese))
    return re.compile(rf"\b(?:{spaced})\b|{unspaced}", re.IGNORECASE)
