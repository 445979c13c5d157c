"""The lines of a PDF page, in reading order, with their places and sizes."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from quoth.sources.extract.pdf_layer import Layer
from quoth.sources.extract.pdf_spelling import spelt

SOFT_HYPHEN = "\x02"
"""How PDFium marks a hyphen at the end of a line."""

_LINE = re.compile(f"[^\r\n{SOFT_HYPHEN}]+{SOFT_HYPHEN}?")
_WORD = re.compile(r"\S+")
_SMALLEST_LEGIBLE_POINTS = 2.0
# From the start of one word's last letter to the next word, in multiples of the type size.
_CELL_GAP = 2.0
_GAP_BETWEEN_FIGURES = 1.25


class Words(NamedTuple):
    text: str
    left: float
    right: float


class PdfLine(NamedTuple):
    text: str
    size: float
    left: float
    right: float
    baseline: float
    vertical: bool
    cells: tuple[tuple[Words, ...], ...]
    """Its single words, grouped between wide gaps. Empty if it has no such gap."""


def lines_of(layer: Layer) -> list[PdfLine]:
    letters = spelt(layer)
    text = "".join(letter[0] for letter in letters)
    rows: list[list[tuple[int, int]]] = []
    for line in _LINE.finditer(text):
        spans = ((word.start(), word.end() - 1) for word in _WORD.finditer(text, *line.span()))
        words = [span for span in spans if layer.shows(*span)]
        if words and rows and _is_beside(layer, rows[-1][-1][1], words[0][0]):
            rows[-1] += words
        elif words:
            rows.append(words)
    lines = [_line(layer, letters, words) for words in rows]
    return _columns_in_order([line for line in lines if line.size >= _SMALLEST_LEGIBLE_POINTS])


def _is_beside(layer: Layer, before: int, at: int) -> bool:
    """PDFium may start a new line at a wide gap, such as that of an empty cell."""
    (left, baseline), (x, y) = layer.origin(before), layer.origin(at)
    return abs(y - baseline) < 0.5 and x > left and layer.text[before] != SOFT_HYPHEN


def _line(layer: Layer, letters: Sequence[str], words: Sequence[tuple[int, int]]) -> PdfLine:
    """Make a line of words, each given by the offsets of its first and last characters."""
    first, last = words[0][0], words[-1][1]
    samples = (first, words[len(words) // 3][1], words[2 * len(words) // 3][0], last)
    size, largest = max((layer.size(at), at) for at in samples)
    (left, top), (right, bottom) = layer.origin(first), layer.origin(last)
    vertical = last > first and abs(right - left) < size < top - bottom
    placed = [_word(layer, letters, *word) for word in words]
    whole, cells = together(placed), _cells(placed, size)
    baseline = top if vertical else layer.origin(largest)[1]
    return PdfLine(whole.text, size, *whole[1:], baseline, vertical, cells if cells[1:] else ())


def together(words: Sequence[Words]) -> Words:
    texts, lefts, rights = zip(*words, strict=True)
    return Words(" ".join(texts), min(lefts), max(rights))


def _word(layer: Layer, letters: Sequence[str], first: int, last: int) -> Words:
    text = "".join(letters[first : last + 1])
    if not text.isascii():  # PDFium gives a character beyond U+FFFF as two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return Words(text, *sorted((layer.origin(first)[0], layer.origin(last)[0])))


def _cells(words: Sequence[Words], size: float) -> tuple[tuple[Words, ...], ...]:
    cells = [[words[0]]]
    for before, word in pairwise(words):
        figures = before.text[-1:].isdigit() and word.text[:1].isdigit()
        gap = size * (_GAP_BETWEEN_FIGURES if figures else _CELL_GAP)
        if max(word.left - before.right, before.left - word.right) >= gap:
            cells.append([])
        cells[-1].append(word)
    return tuple(map(tuple, cells))


def _columns_in_order(lines: list[PdfLine]) -> list[PdfLine]:
    """Vertical writing runs from right to left, in tiers. PDFium sorts it the other way."""
    if 2 * sum(line.vertical for line in lines) <= len(lines):
        return lines
    tiers: dict[PdfLine, float] = {}
    top = math.inf
    for line in sorted(lines, key=lambda line: -line.baseline):
        top = line.baseline if top - line.baseline > 8 * line.size else top
        tiers[line] = top
    return sorted(lines, key=lambda line: (-tiers[line], -line.left))
