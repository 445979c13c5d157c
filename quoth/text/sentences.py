"""Where sentences begin and end, in any script."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

Bounds = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
# The splitter slows down on long input, and no sentence comes near this length.
_STRETCH = re.compile(r".{1,4000}(?:$|[.!?]\s|[。！？])|.{1,4000}")
# The splitter takes lower case as a sign that a sentence goes on, but here it is only a name.
_BEFORE_A_NAME = re.compile(r"(?:(?<=[。！？])|(?<=[。！？][”」』）]))(?=\s*[a-z0-9])")
# The splitter also cuts at the dots of "../hotfix".
_WITHIN_A_WORD = re.compile(r"[!-~]{2}")


def sentence_spans(text: str, language: str = "en") -> list[Bounds]:
    """Return each sentence's span, without the space around it. A line break ends a sentence."""
    return [
        span
        for line in _LINE.finditer(text)
        for stretch in _STRETCH.finditer(text, *line.span())
        for span in _spans(stretch.group(), stretch.start(), language)
    ]


def _spans(line: str, offset: int, language: str) -> Iterator[Bounds]:
    # Every language's rules know the full stops of other scripts too.
    starts = (each["start_index"] for each in sentencex.get_sentence_boundaries(language, line))
    parted = (at for at in starts if at and not _WITHIN_A_WORD.fullmatch(line, at - 1, at + 1))
    for first, last in pairwise((0, *parted, len(line))):
        cuts = (found.start() for found in _BEFORE_A_NAME.finditer(line, first, last))
        for start, end in pairwise((first, *cuts, last)):
            if words := _LINE.search(line, start, end):
                yield offset + words.start(), offset + words.end()
