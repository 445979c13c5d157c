"""Putting right what PDFium's characters would otherwise say: `106` for ten to the sixth, say."""

import re
import unicodedata
from itertools import groupby

from quoth.sources.extract.pdf_layer import TextLayer

GONE = "\0"
"""Holds the place of a character that is left out, so that offsets stay true."""

_RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT_RUN = re.compile(f"[{_RIGHT_TO_LEFT}][{_RIGHT_TO_LEFT} ]*[{_RIGHT_TO_LEFT}]")
_LETTERS = re.compile(r"[^\s،؛؟]+|[،؛؟]")
_NOT_ASCII = re.compile("[^\0-\x7f]")
_DIGIT_BEFORE_A_NUMBER = re.compile(r"\d(?=(\s{0,2})[-−+]?\d)")
_OPENING_DIGITS = re.compile(r"(?m)^\d{1,3}(?=\w)")
_LAM = "\u0644"


def spelt(layer: TextLayer) -> tuple[str, dict[int, str]]:
    """Return the page's characters put right, and what to add after some of them."""
    text = layer.text
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda c: GONE if layer.is_unmapped(c.start()) else c[0], text)
        text = _RIGHT_TO_LEFT_RUN.sub(lambda run: _in_spoken_order(layer, run), text)
    additions = {}
    for digit in _DIGIT_BEFORE_A_NUMBER.finditer(text):
        if _is_raised(layer, digit.start(), digit.end(1)):
            additions[digit.start()] = "^"
            text = text[: digit.start(1)] + GONE * len(digit[1]) + text[digit.end(1) :]
    for opening in _OPENING_DIGITS.finditer(text):
        additions |= {at: " " for at in range(*opening.span()) if _is_footnote_mark(layer, at)}
    return text, additions


def _is_footnote_mark(layer: TextLayer, at: int) -> bool:
    rise = layer.origin(at)[1] - layer.origin(at + 1)[1]
    return rise > 1 and layer.size(at) < 0.9 * layer.size(at + 1)


def _is_raised(layer: TextLayer, before: int, at: int) -> bool:
    (left, baseline), (x, y) = layer.origin(before), layer.origin(at)
    if y - baseline < 1:
        return False
    size = layer.size(before)
    return y - baseline < 0.7 * size and 0 < x - left < 1.2 * size and layer.size(at) < 0.9 * size


def _in_spoken_order(layer: TextLayer, run: re.Match[str]) -> str:
    """PDFium turns some words of right-to-left text round and not others, so go by their places."""
    words = list(_LETTERS.finditer(layer.text, *run.span()))
    spoken = iter([_word(layer, word) for word in _from_the_right(layer, words)])
    return _LETTERS.sub(lambda _: next(spoken), run[0])


def _from_the_right(layer: TextLayer, words: list[re.Match[str]]) -> list[re.Match[str]]:
    return sorted(words, key=lambda word: -layer.origin(word.start())[0])


def _word(layer: TextLayer, word: re.Match[str]) -> str:
    glyphs = [
        (x, "".join(layer.text[at] for at in places))
        for (x, _), places in groupby(range(*word.span()), key=layer.origin)
    ]
    ordered = glyphs[::-1] if glyphs[0][0] < glyphs[-1][0] else glyphs
    return "".join(_ligature(letters) for _, letters in ordered)


def _ligature(letters: str) -> str:
    """The letters of one glyph mostly arrive backwards. Lam opens one, and a vowel ends it."""
    in_order = letters.startswith(_LAM) or unicodedata.combining(letters[-1])
    return letters if in_order else letters[::-1]
