"""A report as data. Every format is rendered from this."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from enum import StrEnum
from typing import Literal

from quoth.records import Record
from quoth.records.documents import Evidence, Skipped
from quoth.records.steps import Usage


class Verdict(StrEnum):
    SUPPORTED = "supported"
    UNCONFIRMED = "unconfirmed"
    CONTRADICTED = "contradicted"


class Sentence(Record):
    """Plain text. Only in a claim or judgement do backticks mark code; nothing else is markup."""

    text: str
    evidence: tuple[str, ...] = ()
    kind: Literal["claim", "quote", "judgement"] = "claim"
    verdict: Verdict = Verdict.UNCONFIRMED
    reason: str = ""

    @property
    def standing(self) -> Literal["supported", "unconfirmed", "judgement"]:
        """How a reader is told to take it."""
        if self.kind == "judgement":
            return "judgement"
        return "supported" if self.verdict is Verdict.SUPPORTED else "unconfirmed"

    @property
    def is_label(self) -> bool:
        """Whether it only introduces what follows, and so passed its check with no evidence."""
        return self.standing == "supported" and not self.evidence

    @property
    def marked(self) -> str:
        """Its text with its standing, for output that has no formatting."""
        text = f"“{self.text}”" if self.kind == "quote" else self.text
        return text if self.standing == "supported" else f"{text} ({self.standing})"


Line = tuple[Sentence, ...]


class Part(Record):
    """A paragraph, list, table or piece of code.

    `lines` holds one line for a paragraph, judgement or code, one for each item of a list, and
    a table's cells row by row. `heading` stands above the part, inside its section.
    """

    kind: Literal["paragraph", "judgement", "bullets", "steps", "table", "code"]
    lines: tuple[Line, ...]
    heading: str = ""
    columns: tuple[str, ...] = ()

    @property
    def rows(self) -> list[tuple[Line, ...]]:
        width = len(self.columns)
        return [self.lines[at : at + width] for at in range(0, len(self.lines), width)]

    def revised(self, revise: Callable[[Sentence], Iterable[Sentence]]) -> "Part":
        """Put in each sentence's place what `revise` gives. Only tables keep empty lines."""
        lines = (tuple(new for old in line for new in revise(old)) for line in self.lines)
        kept = tuple(line for line in lines if line or self.kind == "table")
        return self.model_copy(update={"lines": kept})


def sentences_of(parts: Iterable[Part]) -> Iterator[Sentence]:
    return (sentence for part in parts for line in part.lines for sentence in line)


def plain_text(sentences: Iterable[Sentence]) -> str:
    """Return the supported sentences alone, since plain text has no way to mark the others."""
    supported = (each for each in sentences if each.verdict is Verdict.SUPPORTED)
    return " ".join(f"“{each.text}”" if each.kind == "quote" else each.text for each in supported)


class Section(Record):
    heading: str
    parts: tuple[Part, ...]


class Removed(Record):
    """A sentence that failed its check and was not published."""

    text: str
    evidence: tuple[str, ...]
    reason: str
    outcome: Literal["dropped", "repaired", "quoted"] = "dropped"


class Calculation(Record):
    """The calculator's working, cited like evidence."""

    id: str
    expression: str
    result: str


class Change(Record):
    """How one claim differs from the report's earlier version."""

    kind: Literal["changed", "added", "removed"]
    before: Sentence | None = None
    after: Sentence | None = None


class Report(Record):
    run: str
    topic: str
    title: str
    language: str
    created: datetime
    """When the run began. Evidence retrieved earlier was reused from memory."""
    checked: datetime | None = None
    """When the sources were last read. `update` looks for what has appeared since."""
    model: str | None
    """None in quote mode."""
    partial: str | None = None
    """Why the work stopped short, if it did."""
    summary: tuple[Part, ...]
    sections: tuple[Section, ...]
    gaps: tuple[str, ...] = ()
    """What was looked for and not found."""
    searched: tuple[str, ...] = ()
    web_queries: tuple[str, ...] = ()
    """The searches that `update` may repeat: private text had no part in them."""
    since: date | None = None
    """Pages published before this day were left out, and `update` leaves them out too."""
    named: tuple[str, ...] = ()
    """The files, folders and URLs that the user gave."""
    evidence: tuple[Evidence, ...]
    """All that reached the editor, cited or not."""
    calculations: tuple[Calculation, ...] = ()
    removed: tuple[Removed, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    changes: tuple[Change, ...] = ()
    usage: Usage = Usage()

    @property
    def sentences(self) -> list[Sentence]:
        parts = (*self.summary, *(part for section in self.sections for part in section.parts))
        return list(sentences_of(parts))
