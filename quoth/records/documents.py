"""What was read: sources, their stored text, and verbatim spans of it."""

from datetime import date, datetime
from typing import Literal, NamedTuple

from quoth.records import Record

BlockKind = Literal["heading", "paragraph", "item", "term", "row", "code"]


class Source(Record):
    """One version of one document."""

    id: str
    """`digest(url, text)`, so changed text is a new source."""
    url: str
    """Canonical. A `file:` URL for the user's files."""
    title: str
    retrieved: datetime
    published: date | None = None
    private: bool = False
    """From the user's own files: it must never shape a web query."""
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str | None = None
    retracted: bool = False


class Block(NamedTuple):
    """One piece of a text's structure. A row's cells are separated by tabs."""

    kind: BlockKind
    start: int
    end: int
    level: int = 0
    """A heading's rank, or how deeply an item or term is nested."""


class Link(NamedTuple):
    url: str
    start: int
    end: int


class Snapshot(Record):
    """A source's visible text, without added markup, so that any span of it is a true quote."""

    source: Source
    text: str
    blocks: tuple[Block, ...]
    links: tuple[Link, ...] = ()
    page_starts: tuple[int, ...] = ()
    """Where each page of a PDF begins in `text`."""
    omission: str | None = None
    """What part of the document could not be read, if any."""
    validators: dict[str, str] = {}  # noqa: RUF012
    """What tells whether the source has changed, such as an ETag or a file's size and time."""


class Passage(Record):
    """A verbatim span of a snapshot."""

    source: Source
    start: int
    text: str
    headings: tuple[str, ...] = ()
    """The headings above it, outermost first."""
    blocks: tuple[Block, ...] = ()
    """Its structure, with offsets into `text`."""
    page: int | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def key(self) -> str:
        return f"{self.source.id}:{self.start}:{self.end}"

    @property
    def place(self) -> str:
        """The title and nearest headings, which often name what the text leaves implicit."""
        return " › ".join(dict.fromkeys((self.source.title, *self.headings[-2:])))


class Evidence(Record):
    """A passage with the short id by which models cite it."""

    id: str
    passage: Passage


class Skipped(Record):
    """A source that could not be used."""

    url: str
    reason: str
    state: Literal["unusable", "unavailable", "gone"] = "unusable"
    """One that is unavailable may be back soon. One that is gone has been taken away."""
