"""The lines of a PDF page, in reading order, with their places and sizes."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from quoth.sources.extract.pdf_layer import TextLayer
from quoth.sources.extract.pdf_spelling import spelt

SOFT_HYPHEN = "\x02"
"""How PDFium marks a hyphen at the end of a line."""

_LINE = re.compile(
    f"[^\\s{SOFT_HYPHEN}](?:[^\r\n{SOFT_HYPHEN}]*[^\\s{SOFT_HYPHEN}])?{SOFT_HYPHEN}?"
)
_WORD = re.compile(r"\S+")
_SPACE = re.compile(r"\s+")
_RULING = re.compile(r"[_.]{6,}")
_SMALLEST_LEGIBLE_POINTS = 2.0
# In multiples of the type size.
_WIDEST_LETTERS_OF_PROSE = 0.5
_SHORTEST_LINE_OF_PROSE = 50
_LINES_OF_A_CELL = 12


class Words(NamedTuple):
    text: str
    left: float
    right: float


class PdfLine(NamedTuple):
    words: tuple[Words, ...]
    text: str
    left: float
    right: float
    size: float
    baseline: float
    bold: bool = False
    vertical: bool = False

    def with_words(self, words: Sequence[Words]) -> "PdfLine":
        return line_of(words, self.size, self.baseline, self.bold, self.vertical)


def line_of(words: Sequence[Words], size: float, baseline: float, *flags: bool) -> PdfLine:
    return PdfLine(tuple(words), *together(words), size, baseline, *flags)


def together(words: Sequence[Words]) -> Words:
    if len(words) == 1:
        return words[0]
    texts, lefts, rights = zip(*words, strict=True)
    return Words(" ".join(texts), min(lefts), max(rights))


def lines_of(layer: TextLayer) -> list[PdfLine]:
    text, additions = spelt(layer)
    reader = _LineReader(layer, text, additions)
    lines = (line for found in _LINE.finditer(text) for line in reader.lines(*found.span()))
    legible = (line for line in lines if line.size >= _SMALLEST_LEGIBLE_POINTS)
    return _without_line_numbers(_columns_in_order(side_by_side(_statement_in_order([*legible]))))


class _LineReader:
    def __init__(self, layer: TextLayer, text: str, additions: dict[int, str]):
        self._layer, self._text, self._additions = layer, text, additions

    def lines(self, start: int, end: int) -> Iterator[PdfLine]:
        """Yield one of PDFium's lines, in several if it runs on from one height to another."""
        layer, last = self._layer, end - 1
        lettering = layer.lettering(start)
        (left, top), (right, bottom) = layer.origin(start), layer.origin(last)
        size = lettering.size
        vertical = last > start and abs(right - left) < size < top - bottom
        # Most lines are prose with no figure at its end, and need not be taken apart.
        is_prose = (
            end - start >= _SHORTEST_LINE_OF_PROSE
            and top == bottom
            and 0 < right - left < _WIDEST_LETTERS_OF_PROSE * size * (end - start)
            and not re.search(r"[\d_]\W{0,3}$|   |\.{6}", self._text[start:end][-20:])
            and (lettering is layer.lettering(last) or self._is_even(start, end))
        )
        seen = layer.has_ink(start) and layer.holds(left, top) and layer.holds(right, bottom)
        if seen and (is_prose or vertical or not lettering.upright):
            whole = Words(self._spelt(start, end), min(left, right), layer.right(last))
            bold = lettering.bold and layer.lettering(last).bold
            yield line_of([whole], size, top, bold, vertical)
        else:
            yield from self._word_by_word(start, end, size)

    def _is_even(self, start: int, end: int) -> bool:
        """Say whether a line that is drawn word by word has all in ink, and no gap between them."""
        layer = self._layer
        size, (left, baseline) = layer.size(start), layer.origin(start)
        if layer.size((start + end) // 2 - self._text[(start + end) // 2].isspace()) != size:
            return False
        for space in _SPACE.finditer(self._text, start, end):
            after, at = space.span()
            x, y = layer.origin(at)
            # Only where the next word is surprisingly far on is the gap itself measured.
            far = x - left > size * (0.35 * (after - start) + 1.3)
            if (
                y != baseline
                or (far and x - layer.right(after - 1) > size)
                or not layer.has_ink(at)
            ):
                return False
            start, left = at, x
        return True

    def _word_by_word(self, start: int, end: int, size: float) -> Iterator[PdfLine]:
        layer = self._layer
        placed: list[tuple[Words, int, float]] = []
        for word in _WORD.finditer(self._text, start, end):
            first, after = word.span()
            x, y = layer.origin(first)
            shows = layer.holds(x, y) and (
                layer.has_ink(first) or layer.stands_out(first, after - 1)
            )
            if not shows or _RULING.fullmatch(word[0]):
                continue
            drop = abs(y - placed[-1][2]) if placed else 0
            if drop > 0.6 * size and drop > 0.6 * layer.size(first):
                yield self._line(placed)
                placed = []
            right = layer.right(after - 1)
            edges = (x, right) if x < right else (right, x)
            placed.append((Words(self._spelt(first, after), *edges), first, y))
        if placed:
            yield self._line(placed)

    def _line(self, placed: Sequence[tuple[Words, int, float]]) -> PdfLine:
        # The longest word sets the size, and not a footnote's mark or a bullet.
        _, longest, baseline = max(placed, key=lambda each: len(each[0].text))
        bold = all(self._layer.lettering(at).bold for at in (longest, placed[0][1], placed[-1][1]))
        return line_of([word for word, _, _ in placed], self._layer.size(longest), baseline, bold)

    def _spelt(self, start: int, end: int) -> str:
        text = self._text[start:end]
        if self._additions and not self._additions.keys().isdisjoint(range(start, end)):
            text = "".join(self._text[at] + self._additions.get(at, "") for at in range(start, end))
        if not text.isascii():  # PDFium gives a character beyond U+FFFF as two halves.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        return text


def _statement_in_order(lines: list[PdfLine]) -> list[PdfLine]:
    """A spreadsheet may draw its heads last. A page of figures is read from the top down."""
    figures = [line for line in lines if re.search(r"[\d—]\W{0,2}$", line.text[-3:])]
    is_statement = 3 * len(figures) >= len(lines) >= _LINES_OF_A_CELL
    return from_the_top(lines) if is_statement else lines


def from_the_top(lines: list[PdfLine]) -> list[PdfLine]:
    """Sort lines by their height, unless the page has a second column of prose."""
    middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2
    beside = sum(line.left > 0.9 * middle and len(line.text) > 40 for line in lines)
    if beside > 2:
        return lines
    rows: list[list[PdfLine]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if not rows or rows[-1][0].baseline - line.baseline > 0.4 * line.size:
            rows.append([])
        rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: line.left)]


def side_by_side(lines: Iterable[PdfLine]) -> list[PdfLine]:
    """Join what stands at one height. A table may be drawn cell by cell, each of several lines."""
    joined: list[PdfLine] = []
    for line in lines:
        at = len(joined)
        # Go back up past the lower lines of the cells that are to its left.
        while at and len(joined) - at < _LINES_OF_A_CELL and _is_lower_left(joined[at - 1], line):
            at -= 1
        if at and _is_beside(before := joined[at - 1], line):
            main = max(before, line, key=lambda each: len(each.text))
            words = (*before.words, *line.words)
            joined[at - 1] = main.with_words(words)._replace(bold=before.bold and line.bold)
        else:
            joined.insert(at if len(joined) - at < _LINES_OF_A_CELL and at else len(joined), line)
    return joined


def _is_lower_left(before: PdfLine, line: PdfLine) -> bool:
    lower = line.baseline - before.baseline > 0.4 * max(line.size, before.size)
    return lower and before.right <= line.left + 1 and not line.vertical


def _is_beside(before: PdfLine, line: PdfLine) -> bool:
    level = abs(line.baseline - before.baseline) <= 0.4 * max(line.size, before.size)
    return level and before.right <= line.left + 0.5 * line.size and not line.vertical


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


def _without_line_numbers(lines: list[PdfLine]) -> list[PdfLine]:
    """A manuscript or a pleading counts its lines in the margin, whatever sentence they are in."""
    numbered = [line for line in lines if line.words[0].text.isdecimal()]
    if len(numbered) < max(4, 0.7 * len(lines)) or len(numbered[-1].words[0].text) > 4:
        return lines
    counts = [int(line.words[0].text[:9]) for line in numbered]
    in_step = sum(after - before == 1 for before, after in pairwise(counts))
    runs_on = sum(len(line.words) > 5 and line.words[1].text[:1].islower() for line in numbered)
    if in_step < 0.7 * len(counts) or 5 * runs_on < len(numbered):
        return lines
    kept = ((line, line.words[line.words[0].text.isdecimal() :]) for line in lines)
    return [line.with_words(words) for line, words in kept if words]
