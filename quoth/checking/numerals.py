"""The value of a number that is written in words. The words are CLDR's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from quoth.checking.spelling import any_of
from quoth.text.amounts import scales

_SPELLED = (*range(101), *range(200, 1000, 100))

_HAN_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")}
_HAN_DIGITS |= {digit: value for value, digit in enumerate("〇壹贰叁肆伍陆柒捌玖")} | {
    "两": 2,
    "兩": 2,
}
_HAN_STEPS = {"亿": 10**8, "億": 10**8, "万": 10**4, "萬": 10**4, "千": 1000, "仟": 1000}
_HAN_STEPS |= {"百": 100, "佰": 100, "十": 10, "拾": 10}
_DIGIT, _STEP = (f"[{''.join(each)}]" for each in (_HAN_DIGITS, _HAN_STEPS))
HAN_NUMBER = rf"(?:{_DIGIT}|十)(?:{_DIGIT}|{_STEP}){{0,20}}(?:点{_DIGIT}{{1,9}}(?![十点分刻]))?"
MIXED_NUMBER = r"(?:\d{1,4}[亿億万萬千])+\d{1,4}(?![\d.,])[千]?[万萬]?"
"""As in 1亿2000万."""
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}


@cache
def cardinals(language: str) -> dict[str, int]:
    return dict(_spellings(language, FormatPurpose.CARDINAL))


@cache
def ordinals(language: str) -> dict[str, int]:
    return dict(_spellings(language, FormatPurpose.ORDINAL))


def _spellings(language: str, purpose: FormatPurpose) -> Iterator[tuple[str, int]]:
    """Chinese numerals are read by `read_han`, and Korean ones are too like other words."""
    is_known = language in {*RbnfEngine.get_supported_languages()} - {"zh", "ja", "ko"}
    engine = RbnfEngine.for_language(language if is_known else "en")
    for value in reversed(_SPELLED):
        with suppress(RbnfError, ValueError):  # Some languages have no rules for ordinals.
            for word in engine.format_number(value, purpose).text_by_ruleset.values():
                if not re.search(r"\d", word):
                    yield word.lower().replace("\u00ad", "").replace("-", " "), value


@cache
def _parts(language: str) -> dict[str, int]:
    """Return the words from which larger numbers are put together."""
    single = {word: value for word, value in cardinals(language).items() if " " not in word}
    return (single if language == "en" else cardinals(language)) | scales(language)


def spelled_pattern(language: str) -> str:
    """Match a number in words, such as "a hundred and twenty-five" or "zweitausendzehn"."""
    counts = {word: n for word, n in _parts(language).items() if word not in scales(language)}
    word, scale = _any(*counts), _any(*scales(language))
    tens = _any(*(each for each, n in counts.items() if n >= 20 and n % 10 == 0))
    ones = _any(*(each for each, n in counts.items() if 0 < n < 10))
    hundreds = _any(*(each for each, n in counts.items() if n >= 100))
    group = rf"(?:{hundreds} ?)?(?:{tens}[ -]{ones}|{word})"
    more = rf"[ -]?{scale}(?:,?(?: and| und|und)? ?{group})?"
    return rf"\b(?:{group}|a(?= {scale}))(?:{more}){{0,9}}(?: point(?: {ones}| zero)+)?\b"


def _any(*words: str) -> str:
    return f"(?:{any_of(*words) or '(?!)'})".replace(r"\ ", "[ -]")


def read_spelled(text: str, language: str) -> Decimal:
    whole, _, decimals = text.lower().replace("-", " ").partition(" point ")
    parts = _parts(language)
    total = group = 0
    for word in re.findall(any_of(*parts), re.sub(r"^a |\b[au]nd\b", " ", whole)):
        value = parts[word]
        group = (group or 1) * value if word in scales(language) else group + value
        if value >= 1000:
            total, group = total + group, 0
    places = "".join(str(parts.get(word, 0)) for word in decimals.split())
    return Decimal(f"{total + group}.{places}")


def read_han(text: str) -> Decimal:
    whole, point, decimals = text.partition("点")
    if point:
        return read_han(whole) + read_han(decimals).scaleb(-len(decimals))
    for mark, size in _HAN_STEPS.items():
        if mark in text:
            many, _, rest = text.partition(mark)
            # A lone digit counts the next place down: 三万五 is 35,000.
            return (read_han(many) or 1) * size + read_han(rest) * (
                size // 10 if len(rest) == 1 and rest not in _HAN_STEPS else 1
            )
    return Decimal("".join(str(_HAN_DIGITS.get(digit, digit)) for digit in text) or 0)


def read_roman(text: str) -> Decimal:
    values = [_ROMAN[letter] for letter in text.upper()]
    return Decimal(sum(-n if n < max(values[at:]) else n for at, n in enumerate(values)))
