"""A report as data. Every format is rendered from this."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator

from quoth.document.alerts import Alert
from quoth.document.blocks import (
    Block,
    Blocks,
    Heading,
    Revise,
    revised,
    sentences_of,
    without_bare_headings,
)
from quoth.document.format_1 import as_blocks
from quoth.document.sentence import Sentence, wording
from quoth.records import Record
from quoth.records.documents import Evidence, Skipped
from quoth.records.steps import Usage

StoredBlocks = Annotated[Blocks, BeforeValidator(as_blocks)]


class Section(Record):
    heading: str
    parts: StoredBlocks


def in_sections(blocks: Iterable[Block]) -> tuple[Blocks, tuple[Section, ...]]:
    """Return what stands before the first main heading, and then a section for each."""
    groups: list[tuple[str, list[Block]]] = [("", [])]
    for block in without_bare_headings(blocks):
        if isinstance(block, Heading) and block.level <= 2:
            groups.append((" ".join(each.text for each in block.line), []))
        else:
            groups[-1][1].append(block)
    opening, *sections = (Section(heading=name, parts=tuple(own)) for name, own in groups)
    return opening.parts, tuple(sections)


def with_headings(sections: Iterable[Section]) -> Blocks:
    return tuple(
        block
        for section in sections
        for block in (Heading(wording(section.heading)), *section.parts)
        if block != Heading(())
    )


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
    earlier_runs: tuple[str, ...] = ()
    """The runs that wrote its earlier versions, oldest first."""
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
    summary: StoredBlocks
    """The answer, with which the report opens."""
    sections: tuple[Section, ...]
    columns: tuple[str, ...] = ()
    """Set if `quoth table` made it. Each of its cells then cites for itself."""
    rows: tuple[str, ...] = ()
    """The rows that the user named, if its rows are not documents."""
    gaps: tuple[str, ...] = ()
    """What was looked for and not found."""
    searched: tuple[str, ...] = ()
    web_queries: tuple[str, ...] = ()
    """The searches that `update` may repeat: private text had no part in them."""
    since: date | None = None
    """Pages published before this day were left out, and `update` leaves them out too."""
    named: tuple[str, ...] = ()
    """The files, folders and URLs that the user gave."""
    instructions: tuple[str, ...] = ()
    """What the user has told `revise`, oldest first."""
    dropped: tuple[str, ...] = ()
    """The addresses of sources that the user had taken out. No update brings them back."""
    evidence: tuple[Evidence, ...]
    """All that reached the editor, cited or not."""
    calculations: tuple[Calculation, ...] = ()
    removed: tuple[Removed, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    changes: tuple[Change, ...] = ()
    alerts: tuple[Alert, ...] = ()
    """What the last update could not check, and new text in sources that may undo what is cited."""
    usage: Usage = Usage()

    @property
    def runs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.earlier_runs, self.run)))

    @property
    def origin(self) -> str:
        """Its first run, by which it is known however it is changed, renamed or moved."""
        return self.runs[0]

    def rewritten_by(self, run: str) -> "Report":
        earlier = self.earlier_runs if run == self.run else self.runs
        return self.model_copy(update={"run": run, "earlier_runs": earlier})

    @property
    def request(self) -> str:
        """All that the user said, against which a sentence about their case is checked."""
        return "\n".join((f"Today: {self.created.date()}", self.topic, *self.instructions))

    @property
    def cited(self) -> list[Evidence]:
        """The evidence that its sentences rest on, in their order."""
        evidence = {item.id: item for item in self.evidence}
        names = dict.fromkeys(name for each in self.sentences for name in each.evidence)
        return [evidence[name] for name in names if name in evidence]

    @property
    def is_public(self) -> bool:
        """Whether its topic has been to a search engine, and it has no private source."""
        return bool(self.web_queries) and not any(it.passage.source.private for it in self.evidence)

    @property
    def next_evidence(self) -> int:
        """The number of the first id that is free."""
        return max((int(item.id[1:]) for item in self.evidence), default=0) + 1

    @property
    def body(self) -> Blocks:
        return (*self.summary, *with_headings(self.sections))

    @property
    def sentences(self) -> list[Sentence]:
        return list(sentences_of(self.body))

    def revised(self, revise: Revise) -> "Report":
        """Put in the place of each of the body's sentences and headings what `revise` gives."""
        return self.with_body(revised(self.body, revise))

    def with_body(self, body: Iterable[Block]) -> "Report":
        summary, sections = in_sections(body)
        return self.model_copy(update={"summary": summary, "sections": sections})
