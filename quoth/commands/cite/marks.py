"""What a cited copy says of each claim, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from quoth.commands.cite.outcome import Sourced
from quoth.commands.cite.statements import P, Statement
from quoth.document.page import QUOTE_END
from quoth.document.sentence import Span
from quoth.labels import Labels
from quoth.publish import references
from quoth.publish.citation_styles import Cited, Spans, Styled, in_style
from quoth.records.documents import Passage
from quoth.text.markup import one_line


@dataclass(frozen=True)
class Mark(Generic[P]):
    statement: Statement[P]
    found: Sourced
    citation: Spans
    """Only a supported claim has one."""


@dataclass(frozen=True)
class Marks(Generic[P]):
    marks: list[Mark[P]]
    styled: Styled
    words: Labels

    @classmethod
    def of(
        cls, claims: Sequence[tuple[Statement[P], Sourced]], style: str | None, words: Labels
    ) -> "Marks[P]":
        groups = [
            [Cited(it.source, it.page) for it in found.passages]
            for _, found in claims
            if not found.failed
        ]
        styled = in_style(style, groups, words) if style else Styled([], [], False, False)
        cited = iter(styled.citations)
        marks = [Mark(it, found, () if found.failed else next(cited, ())) for it, found in claims]
        return cls(marks, styled, words)

    @property
    def follow_the_stop(self) -> bool:
        return self.styled.in_notes or self.styled.raised


def quoted(passage: Passage, text: str, words: Labels) -> Spans:
    """Return `text` and where it is from, as a report's footnote has them."""
    place = references.place_of(passage, words)
    return (
        Span(f"“{one_line(text)}{QUOTE_END}"),
        references.title_of(passage.source),
        *([Span(references.DOT + place)] if place else []),
        *references.describe(passage.source, words, None),
    )
