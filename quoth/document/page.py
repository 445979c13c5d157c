"""A report as every format shows it: its blocks, its fixed words and its footnotes."""

from dataclasses import dataclass
from datetime import datetime

from quoth.document.blocks import Aside, Blocks, Paragraph
from quoth.document.sentence import Sentence, Span, from_spans, plain
from quoth.labels import Labels, labels
from quoth.records.documents import Evidence, Source
from quoth.text.markup import one_line

QUOTE_GAP = "” … “"
QUOTE_END = "” — "
CODE_CITATION = "↳"
"""Opens the line under a code block that holds its citations, which cannot stand inside it."""


@dataclass(frozen=True)
class Footnote:
    number: int
    spans: tuple[Span, ...]
    """All that it says. Formats that show more, such as a quote's context, use what follows."""
    id: str | None = None
    """The evidence or calculation of the record that it stands for."""
    evidence: Evidence | None = None
    quoted: tuple[tuple[int, int], ...] = ()
    """The parts of the passage that bear on the sentences citing it."""


@dataclass(frozen=True)
class Document:
    title: str
    language: str
    created: datetime | None
    blocks: Blocks
    footnotes: tuple[Footnote, ...]
    about: Blocks = ()
    """How the report was researched and checked. It comes last."""

    @property
    def words(self) -> Labels:
        return labels(self.language)

    @property
    def sources(self) -> dict[Source, list[int]]:
        """The cited sources, in order, each with the numbers of its footnotes."""
        cited: dict[Source, list[int]] = {}
        for note in self.footnotes:
            if note.evidence:
                cited.setdefault(note.evidence.passage.source, []).append(note.number)
        return cited


def label(text: str, words: Labels) -> Sentence:
    return from_spans([Span(text[0].upper() + text[1:] + words.colon, strong=True)], kind="wording")


def notice(name: str, text: str, words: Labels) -> Aside:
    return Aside((Paragraph((label(name, words), *plain(one_line(text)))),), "notice")
