"""A report as it appears on a page: what every format shows, and what Markdown is read into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, Literal

from quoth.document.report import Sentence
from quoth.labels import Labels, labels
from quoth.records.documents import Evidence, Source

Standing = Literal["supported", "unconfirmed", "judgement", "unchecked"]
"""Each is also the name of its label. "unchecked" is text that the record does not hold."""


@dataclass(frozen=True)
class Span:
    text: str
    code: bool = False
    strong: bool = False
    emphasis: bool = False
    struck: bool = False
    url: str | None = None


@dataclass(frozen=True)
class Statement:
    """A sentence with the numbers of its footnotes. Headings and fixed words have no standing."""

    spans: tuple[Span, ...]
    citations: tuple[int, ...] = ()
    standing: Standing | None = None
    mark: str = ""
    """The warning that every format shows after it."""
    sentence: Sentence | None = None

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


Line = tuple[Statement, ...]


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    line: Line
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar = "paragraph"
    line: Line
    role: Literal["text", "byline", "small"] = "text"


@dataclass(frozen=True)
class Aside:
    kind: ClassVar = "aside"
    blocks: tuple["Block", ...]
    role: Literal["quote", "notice", "judgement"] = "quote"


@dataclass(frozen=True)
class Listing:
    kind: ClassVar = "listing"
    items: tuple[tuple["Block", ...], ...]
    start: int | None = None
    """The first item's number, or None for bullets."""


@dataclass(frozen=True)
class Table:
    kind: ClassVar = "table"
    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]


@dataclass(frozen=True)
class Code:
    kind: ClassVar = "code"
    statement: Statement


Block = Heading | Paragraph | Aside | Listing | Table | Code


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
    blocks: tuple[Block, ...]
    footnotes: tuple[Footnote, ...]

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


def plain(text: str) -> Line:
    return (Statement((Span(text),)),) if text else ()


def text_of(line: Line) -> str:
    return " ".join(statement.text for statement in line)


def leaves_of(blocks: Iterable[Block]) -> Iterator[Heading | Paragraph | Table | Code]:
    """Yield the blocks that hold text, however deep in lists and asides they are."""
    for block in blocks:
        match block:
            case Aside(inner):
                yield from leaves_of(inner)
            case Listing(items):
                yield from leaves_of(inner for item in items for inner in item)
            case _:
                yield block


def paragraphs_of(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    return (block for block in leaves_of(blocks) if isinstance(block, Paragraph))


def statements_of(blocks: Iterable[Block]) -> Iterator[Statement]:
    for block in leaves_of(blocks):
        match block:
            case Heading(line) | Paragraph(line):
                yield from line
            case Table(header, rows):
                yield from (it for row in (header, *rows) for cell in row for it in cell)
            case Code(statement):
                yield statement
