"""What was read: sources, their stored text, and verbatim spans of it."""

import re
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from quoth.records import Record

BlockKind = Literal["heading", "paragraph", "item", "term", "row", "code"]

_WORD = re.compile(r"[^\W_]+")
_MACHINE_MADE = re.compile(r"[0-9a-f-]{12,}|\..*")


WorkKind = Literal[
    "article-journal", "article", "paper-conference", "chapter", "book", "thesis", "report"
]
"""By its name in CSL, where an "article" is a preprint."""


class Imprint(Record):
    """What a reference needs to say of where a work appeared."""

    kind: WorkKind = "article-journal"
    container: str = ""
    """The journal, proceedings or book that it is in."""
    issuer: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    isbn: str = ""
    issn: str = ""
    pmid: str = ""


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
    publisher: str = ""
    """Who issued it: a site, a journal, or the company on a report's cover."""
    period: str = ""
    """The time that it reports on, in its own words: "fiscal year ended June 30, 2023"."""
    period_end: date | None = None
    aliases: tuple[str, ...] = ()
    """Other names that its author gave it."""
    slides: bool = False
    """Its pages are slides."""
    imprint: Imprint | None = None

    @property
    def dated(self) -> date | None:
        """A day by which to tell the newer of two sources."""
        return self.period_end or self.published or (date(self.year, 1, 1) if self.year else None)

    @property
    def identity(self) -> str:
        """One short line that tells it from its neighbours: what, whose, of when, filed where."""
        when = self.period or str(self.published or self.year or "")
        return _identity(
            self.title, self.url, *self.aliases[:3], publisher=self.publisher, when=when
        )


@lru_cache(maxsize=4096)
def _identity(title: str, url: str, *aliases: str, publisher: str, when: str) -> str:
    address = urlsplit(url)
    site = (address.hostname or "").removeprefix("www.")
    named = re.search(r"\.[^\W\d]+$", site)  # Not a number, nor a machine's local name.
    parts = [title]
    for part in (*aliases, publisher or (site if named else ""), when, *names_in(url)):
        said = "".join(_WORD.findall(" ".join(parts).casefold()))
        words = re.findall(r"\d+|[^\W\d_]+", part.casefold())
        if any(word not in said for word in words):
            parts.append(part)
    return " · ".join(parts)


def names_in(url: str) -> list[str]:
    """Return the names that somebody gave to a file and its folder, as words."""
    path = PurePosixPath(unquote(urlsplit(url).path))
    names = [path.stem]
    if url.startswith("file:"):
        # A folder such as "2024" means little without the one above it. A home names only its user.
        for folder in path.parents[:2]:
            if f"{Path.home().as_posix()}/".lstrip("/").startswith(f"{folder}/".lstrip("/")):
                break
            names.append(folder.name)
            if not folder.name.isdecimal():
                break
    elif not re.fullmatch(r"\.(?:pdf|docx|xlsx?|pptx|csv)", path.suffix.lower()):
        return []
    given = (name for name in names if not _MACHINE_MADE.fullmatch(name))
    return [" ".join(re.split(r"[_\s]+|(?<!\d)-|-(?!\d)", name)).strip() for name in given]


class Block(NamedTuple):
    """One piece of a text's structure. A row's cells are separated by tabs."""

    kind: BlockKind
    start: int
    end: int
    level: int = 0
    """A heading's rank, or how deeply an item or term is nested."""
    head: bool = False
    """Whether a row names the columns of those below it. Heads on several lines are one row."""
    cells: str = ""
    """Where it stands in a spreadsheet: "Budget!A5:D5"."""
    ocr: bool = False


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


class TableHeads(Record):
    """What a table's rows mean nothing without, in the document's own words."""

    columns: tuple[str, ...] = ()
    """The head of each cell of a row. A merged head is part of each head below it."""
    caption: str = ""
    unit: str = ""
    """Such as "(in millions)", if neither the caption nor the heads say it."""
    group: str = ""
    """The label inside the table that the passage's first row stands under."""


class TableQuery(Record):
    """How a result was got from a table, so that it can be got again."""

    sql: str
    heads: tuple[str, ...]
    """The table's own."""
    rows: int
    remarks: tuple[str, ...] = ()
    """The units of the columns that it read, and what was left out or in doubt."""


class Passage(Record):
    """A verbatim span of a snapshot, or the result of a query on one of its tables."""

    source: Source
    start: int
    text: str
    headings: tuple[str, ...] = ()
    """The headings above it, outermost first."""
    blocks: tuple[Block, ...] = ()
    """Its structure, with offsets into `text`."""
    page: int | None = None
    table: TableHeads | None = None
    """Set if it holds rows. They are all of one table."""
    query: TableQuery | None = None
    """Set if `text` is a result. `start` is then where the table begins."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def key(self) -> str:
        return f"{self.source.id}:{self.start}:{self.query.sql if self.query else self.end}"

    @property
    def cells(self) -> str:
        """The range of a spreadsheet that it was read from, if any: "Budget!A5:D40"."""
        ranges = [block.cells for block in self.blocks if block.cells]
        if len(ranges) < 2:
            return "".join(ranges)
        sheet = ranges[0].rpartition("!")[0]
        ends = [
            end for each in ranges for end in re.findall(r"([A-Z]+)(\d+)", each.rpartition("!")[2])
        ]
        columns = sorted({column for column, _ in ends}, key=lambda name: (len(name), name))
        return f"{sheet}!{columns[0]}{ends[0][1]}:{columns[-1]}{ends[-1][1]}"

    @property
    def ocr(self) -> bool:
        """Whether it was read from a picture, so that a letter or a digit may be wrong."""
        return any(block.ocr for block in self.blocks)

    @property
    def place(self) -> str:
        """The source and nearest headings, which often name what the text leaves implicit."""
        headings = (heading for heading in self.headings[-2:] if heading != self.source.title)
        return " › ".join(dict.fromkeys((self.source.identity, *headings)))

    def with_heads(self) -> str:
        """Return the text as it must be read: rows under their caption, unit and column heads."""
        if self.table is None:
            return self.text
        table = self.table
        heads = "" if any(block.head for block in self.blocks) else "\t".join(table.columns)
        above = (line for line in (*table.caption.split("\n"), table.unit) if line not in self.text)
        if query := self.query:
            heads = " ".join(
                (f"Result over all {query.rows} rows of: {query.sql};", *query.remarks)
            )
        return "\n".join(filter(None, (*above, heads, table.group, self.text)))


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
