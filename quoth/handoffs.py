"""The typed messages that roles pass through the coordinator."""

from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import Literal

from pydantic import Field, JsonValue

from quoth.document.alerts import Alert
from quoth.document.blocks import Blocks
from quoth.document.grid import Grid
from quoth.document.report import Change, Removed
from quoth.document.sentence import Sentence
from quoth.records import Record
from quoth.records.documents import Evidence, Passage, Skipped
from quoth.records.notes import Hit
from quoth.records.steps import Cause, Usage

Depth = Literal["quick", "standard", "deep"]
Scope = Literal["web", "sources"]
Status = Literal["queued", "waiting", "running", "complete", "partial", "no_evidence", "failed"]
UNFINISHED = ("queued", "waiting", "running")

MAX_TOPIC_CHARACTERS = 10_000
MAX_QUESTIONS = 30
INTERRUPTED = "Interrupted."
"""The message of a run that was cancelled."""


class Question(Record):
    """One side of a topic. It becomes an assignment, and then a section."""

    heading: str
    question: str
    queries: tuple[str, ...]


class Plan(Record):
    title: str
    language: str
    questions: tuple[Question, ...] = Field(min_length=1, max_length=MAX_QUESTIONS)


class Limits(Record):
    """What a run may spend. None is the default limit."""

    max_tokens: int | None = Field(default=None, gt=0)
    max_cost: float | None = Field(default=None, gt=0)
    max_seconds: float | None = Field(default=None, gt=0)


class Brief(Limits):
    """What the user asked for."""

    topic: str = Field(min_length=1, max_length=MAX_TOPIC_CHARACTERS)
    sources: tuple[str, ...] = ()
    """Absolute paths and URLs."""
    web: bool = True
    my_files: bool = False
    """Whether private text in the archive may be used, besides what `sources` names."""
    questions: tuple[str, ...] = Field(default=(), max_length=MAX_QUESTIONS)
    """The user's own plan."""
    review: bool = False
    """Whether the plan waits for the user's approval."""
    depth: Depth = "standard"
    language: str | None = None
    since: date | None = None
    fresh: bool = False
    formats: tuple[str, ...] = ()
    """Formats to write besides Markdown, JSON and HTML."""
    style: str | None = None
    """The CSL style in which those formats cite."""


class TableBrief(Brief):
    """A table to be filled. Its `topic` is what the table is about."""

    columns: tuple[str, ...] = Field(min_length=1)
    rows: tuple[str, ...] = ()
    """Things to look up. With none, each document of `sources` is a row."""
    path: Path | None = None
    """The report that it is the next version of."""


class Enquiry(Limits):
    """A question to be answered from past research alone."""

    question: str
    after: str | None = None
    """The run that gave the answer before this one, in a conversation."""
    about: str | None = None
    """The name of the report that the question follows up, or its path if it is elsewhere."""
    origin: str | None = None
    """That report's first run."""
    sources: tuple[str, ...] = ()
    """If given, only sources with one of these in their address may answer."""


class Refresh(Limits):
    """A report to be brought up to date."""

    path: Path


class CiteRequest(Limits):
    """A draft to be given sources. A path inside the workspace is relative to it."""

    draft: Path
    output: Path | None = None
    sources: tuple[str, ...] = ()
    """With none, the whole archive is searched."""
    web: bool = False
    style: str | None = None


class Instruction(Limits):
    """A change that the user wants in a report."""

    path: Path
    text: str
    sources: tuple[str, ...] = ()
    """What to read, if not the report's own kind of sources."""
    web: bool = False
    """Whether the web may be searched even so, or for a report with private sources."""


class Assignment(Record):
    """All that a researcher needs, so that it can run on another machine."""

    id: str
    topic: str
    question: Question
    scope: Scope
    """A researcher has the web or the user's sources, so private text cannot shape a query."""
    depth: Depth = "standard"
    language: str = "en"
    since: date | None = None
    recalled: tuple[Passage, ...] = ()
    guidance: str = ""
    """The user's preferences, and lessons from similar runs."""


class Findings(Record):
    assignment: str
    passages: tuple[Passage, ...]
    """Best first."""
    chosen: tuple[str, ...] = ()
    """The keys of the passages that a model chose. No rule may leave them out."""
    gaps: tuple[str, ...] = ()
    searched: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    search_failure: str | None = None
    """Set when search was blocked or offline, which is not the same as finding nothing."""


class FollowUp(Record):
    """A question that the editor sends back for more research."""

    question: str
    query: str


class Draft(Record):
    """What the editor wrote, not yet checked."""

    blocks: Blocks


class Verdicts(Record):
    """What the checker let through, and what it did not."""

    sentences: tuple[Sentence, ...]
    removed: tuple[Removed, ...]


class Cell(Record):
    """The checked answer for one row and column of a table."""

    sentence: Sentence | None = None
    """None if it was not found."""
    evidence: tuple[Evidence, ...] = ()
    removed: Removed | None = None
    model: str | None = None
    sources: tuple[str, ...] = ()
    """The ids of all that was searched for it, so that it is forgotten with any of them."""

    def cited_from(self, number: Callable[[Passage], Evidence]) -> Sentence:
        """Return its sentence with the ids that `number` gives its passages."""
        assert self.sentence
        ids = {item.id: number(item.passage).id for item in self.evidence}
        grounds = tuple(it._replace(evidence=ids[it.evidence]) for it in self.sentence.grounds)
        return self.sentence.changed(evidence=tuple(ids.values()), grounds=grounds)


class NoteDraft(Record):
    """A new note, or what to add to the note that `extends` names."""

    title: str
    statements: tuple[Sentence, ...]
    tags: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    """Ids or titles of related notes."""
    extends: str | None = None
    conflicts_with: str | None = None


class Result(Record):
    """How a run ended, or where it stands."""

    run: str
    status: Status
    report: Path | None = None
    notes: tuple[Path, ...] = ()
    usage: Usage = Usage()
    answer: str = ""
    message: str = ""
    """Why the run is partial, failed or found nothing, and what to do about it."""
    cause: Cause | None = None
    """What gave out, if the run is partial or failed and can be resumed."""
    searched: tuple[str, ...] = ()
    seconds: float = 0.0
    reused_sources: int = 0
    changes: tuple[Change, ...] = ()
    """How an updated or revised report differs from its earlier version."""
    alerts: tuple[Alert, ...] = ()
    """What an update could not check, and new text that was found in cited sources."""
    sentences: tuple[Sentence, ...] = ()
    """The checked answer of a run that writes no report, such as `ask`."""
    blocks: Blocks = ()
    """Those sentences in their lists, tables and code."""
    evidence: tuple[Evidence, ...] = ()
    """What `sentences` or `table` cite."""
    table: Grid | None = None
    from_notes: tuple[Hit, ...] = ()
    """The user's own words that answer a question. They are no source, and are not checked."""
    meant: str = ""
    """A follow-up as it was understood, with the subject that it leaves unsaid."""
    to_research: str = ""
    """A topic for what the archive could not answer. Private text had no part in it."""
    outputs: dict[str, JsonValue] = Field(default_factory=dict)
    """What each step of a workflow gave, or the `choice` of a custom role."""
    forgotten: bool = False
    """Whether `forget` has since taken text out of the run."""


class Run(Record):
    id: str
    kind: str
    topic: str
    input: JsonValue
    """All that is needed to start the run again."""
    created: datetime
    result: Result
