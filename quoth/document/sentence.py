"""A sentence, with what it cites and how it fared."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from pydantic import Field

from quoth.records import Record
from quoth.text.markup import code_pieces


class Verdict(StrEnum):
    SUPPORTED = "supported"
    UNCONFIRMED = "unconfirmed"
    CONTRADICTED = "contradicted"


Nature = Literal[
    "stated", "reasoned", "advice", "example", "background", "transition", "missing", "removed"
]
"""What a sentence does, which decides its check. See docs/checking.md."""

Standing = Literal["supported", "unconfirmed", "judgement", "background", "unchecked"]
"""How a reader is told to take a sentence. Each is also the name of its label."""


@dataclass(frozen=True)
class Span:
    text: str
    code: bool = False
    strong: bool = False
    emphasis: bool = False
    struck: bool = False
    url: str | None = None


class Ground(NamedTuple):
    """The words of a cited passage that carry a sentence."""

    evidence: str
    start: int
    end: int


class Sentence(Record):
    text: str
    """Plain text, but for backticks around code. A quote has no markup at all."""
    evidence: tuple[str, ...] = ()
    kind: Literal["claim", "quote", "judgement", "wording"] = "claim"
    """Wording is a heading or a fixed word of the page. It has no verdict."""
    verdict: Verdict | None = Verdict.UNCONFIRMED
    """None for what was written after the check."""
    reason: str = ""
    nature: Nature = "stated"
    judged: bool = False
    """Whether a chat model gave the verdict."""
    grounds: tuple[Ground, ...] = ()
    working: tuple[str, ...] = ()
    """The arithmetic behind its figures, as code redid it."""
    styled: tuple[Span, ...] = ()
    """Its text with emphasis or links, if it has any."""

    citations: tuple[int, ...] = Field(default=(), exclude=True)
    """On a page, the numbers of the footnotes that follow it."""
    mark: str = Field(default="", exclude=True)
    """On a page, the warning that follows it."""
    edited: bool = Field(default=False, exclude=True)
    """On a page, whether the report's record lacks it."""

    @property
    def spans(self) -> tuple[Span, ...]:
        pieces = code_pieces(self.text)
        return self.styled or tuple(Span(piece.text, code=piece.code) for piece in pieces)

    @property
    def shown(self) -> str:
        """The letters that a reader sees."""
        return "".join(span.text for span in self.spans)

    @property
    def standing(self) -> Standing | None:
        if self.kind == "wording":
            return None
        if self.kind == "judgement":
            return "judgement"
        if self.nature == "background":
            return "background"
        if self.verdict is None:
            return "unchecked"
        return "supported" if self.verdict is Verdict.SUPPORTED else "unconfirmed"

    @property
    def needs_mark(self) -> bool:
        """Advice that passed its check is worded as advice, which is warning enough."""
        return self.standing not in (None, "supported") and self.nature != "advice"

    @property
    def asserts(self) -> bool:
        """Whether it says something of the subject, and not only of the report."""
        return self.kind != "wording" and self.nature not in ("transition", "missing")

    @property
    def is_grounded(self) -> bool:
        return self.standing == "supported" and bool(self.evidence)

    @property
    def marked(self) -> str:
        """Its text with its standing, for output that has no formatting."""
        text = f"“{self.text}”" if self.kind == "quote" else self.text
        return f"{text} ({self.standing})" if self.needs_mark else text

    def changed(self, **fields: object) -> "Sentence":
        return self.model_copy(update=fields)


Line = tuple[Sentence, ...]

REMOVED_CELL = Sentence(
    text="…", nature="removed", reason="What was written here failed its check, and was removed."
)
"""Stands in a table's cell, where a blank would read as "none"."""


def from_spans(spans: Iterable[Span], **fields: object) -> Sentence:
    spans = tuple(spans)
    text = "".join(f"`{span.text}`" if span.code else span.text for span in spans)
    sentence = Sentence.model_validate({"text": text, **fields})
    return sentence if sentence.spans == spans else sentence.changed(styled=spans)


def wording(text: str) -> Line:
    """Return a heading or the like, in which backticks mark code."""
    sentence = Sentence(text=text, kind="wording")
    return (sentence,) if sentence.spans else ()


def plain(text: str) -> Line:
    """Return wording in which nothing is markup."""
    return (from_spans([Span(text)], kind="wording"),) if text else ()


def text_of(line: Line) -> str:
    return " ".join(sentence.shown for sentence in line)
