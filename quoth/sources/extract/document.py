"""The text and structure that every parser produces, and how they are put together."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from quoth.records import Record, digest, now
from quoth.records.documents import Block, BlockKind, Imprint, Link, Snapshot, Source
from quoth.sources.errors import UnreadableError
from quoth.text.cover import identified

MAX_CHARACTERS = 10_000_000
MAX_TITLE_CHARACTERS = 300
OCR_REMEDY = "OCR reads it if it is one of your own files, and the `ocr` extra is installed."
EMPTY_BOX, TICKED_BOX = "☐", "☒"

# Controls, and characters that draw nothing and so can carry words that a reader never sees.
# Joiners stay, because Persian and Indic words are spelt with them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e01ef]"
)
_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_BREAK_IN_UNSPACED_SCRIPT = re.compile(f"(?<=[{_UNSPACED}])\n(?=[{_UNSPACED}])")


class StyledText(NamedTuple):
    """A stretch of text, and where it links to."""

    text: str
    url: str | None = None


NEXT_CELL = StyledText("\t", "")
"""The run that separates the cells of a row."""


class Piece(NamedTuple):
    """A block that has not yet been given its place in a text."""

    kind: BlockKind
    text: str
    level: int = 0
    links: tuple[Link, ...] = ()
    page: int = 0
    """Counted from 1, in a document that has pages."""
    head: bool = False
    opens: bool = False
    """Whether a row begins a table."""
    cells: str = ""
    ocr: bool = False


class Metadata(Record):
    """What a document says about itself."""

    title: str = ""
    published: date | None = None
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str | None = None
    retracted: bool = False
    publisher: str = ""
    aliases: tuple[str, ...] = ()
    slides: bool = False
    imprint: Imprint | None = None


class ScansError(UnreadableError):
    """The document is all pictures, and OCR was not asked for."""

    def __init__(self, what: str, pages: int):
        super().__init__(f"{what}. {OCR_REMEDY}")
        self.pages = pages


class Extracted(Record):
    """A parsed document, before it is given an address and a date."""

    text: str
    blocks: tuple[Block, ...]
    links: tuple[Link, ...] = ()
    page_starts: tuple[int, ...] = ()
    metadata: Metadata = Metadata()
    canonical: str | None = None
    """The address that a page claims as its own."""
    omission: str | None = None
    """Which part could not be read, and why."""
    scans: int = 0
    """How many pages of that part OCR could read."""

    def snapshot(
        self, url: str, name: str, validators: dict[str, str], *, private: bool = False
    ) -> Snapshot:
        """Return this document as read now. `name` serves if it has no title."""
        title = tidy(self.metadata.title or name)[:MAX_TITLE_CHARACTERS]
        described = self.metadata.model_copy(update={"title": title}).model_dump()
        source = Source(
            id=digest(url, self.text), url=url, retrieved=now(), private=private, **described
        )
        snapshot = Snapshot.model_construct(  # Every part has been validated once already.
            source=source,
            text=self.text,
            blocks=self.blocks,
            links=self.links,
            page_starts=self.page_starts,
            omission=self.omission,
            validators=validators,
        )
        return snapshot.model_copy(update={"source": identified(snapshot)})


def tidy(text: str) -> str:
    """Return `text` as one line of visible characters."""
    return " ".join(_visible(text).split())


def _visible(text: str) -> str:
    plain = text.isascii() and text.replace("\n", "").isprintable()
    # An accent that is stored apart from its letter would not match the same word in a query.
    return text if plain else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def unwrap(lines: Iterable[str]) -> str:
    """Join lines that were broken only to fit a width."""
    return tidy(_BREAK_IN_UNSPACED_SCRIPT.sub("", "\n".join(line.strip() for line in lines)))


def code(text: str, level: int = 0) -> Piece:
    lines = _visible(text).splitlines()
    return Piece("code", "\n".join(line.rstrip() for line in lines).strip("\n"), level)


def flow(kind: BlockKind, runs: Iterable[StyledText], level: int = 0) -> Piece:
    """Set `runs` on one line, with white space collapsed as a browser would."""
    parts: list[str] = []
    links: list[Link] = []
    length, gap = 0, ""
    for run in runs:
        if run is NEXT_CELL:
            gap = gap.strip(" ") + "\t"
            continue
        text = _visible(run.text)
        if length and text[:1].isspace():
            gap = gap or " "
        if words := " ".join(text.split()):
            parts += (gap, words)
            start, length = length + len(gap), length + len(gap) + len(words)
            gap = " " if text[-1].isspace() else ""
            if run.url:
                _extend_link(links, Link(run.url, start, length))
    return Piece(kind, "".join(parts), level, tuple(links))


def _extend_link(links: list[Link], link: Link) -> None:
    if links and links[-1].url == link.url and link.start - links[-1].end <= 1:
        link = link._replace(start=links.pop().start)
    links.append(link)


def compose(pieces: Sequence[Piece], metadata: Metadata | None = None) -> Extracted:
    """Lay `pieces` out as one text. Without a title of its own, it takes an opening heading."""
    pieces = [piece for piece in pieces if piece.text]
    if not pieces:
        raise UnreadableError("It has no text.")
    parts: list[str] = []
    blocks: list[Block] = []
    links: list[Link] = []
    page_starts: list[int] = []
    end = 0
    for piece in pieces:
        gap = _gap(blocks[-1].kind, piece) if blocks else ""
        start, end = end + len(gap), end + len(gap) + len(piece.text)
        parts += (gap, piece.text)
        blocks.append(
            Block(piece.kind, start, end, piece.level, piece.head, piece.cells, piece.ocr)
        )
        links += (Link(link.url, start + link.start, start + link.end) for link in piece.links)
        page_starts += [start] * (piece.page - len(page_starts))
    if end > MAX_CHARACTERS:
        raise too_much_text()
    return Extracted(
        text="".join(parts),
        blocks=tuple(blocks),
        links=tuple(links),
        page_starts=tuple(page_starts),
        metadata=_titled(metadata or Metadata(), pieces),
    )


def too_much_text() -> UnreadableError:
    return UnreadableError(f"Its text is over the limit of {MAX_CHARACTERS:,} characters.")


def _gap(before: BlockKind, after: Piece) -> str:
    goes_on = before == after.kind and before in ("row", "item") and not after.opens
    return "\n" if goes_on else "\n\n"


def _titled(metadata: Metadata, pieces: Sequence[Piece]) -> Metadata:
    opening = next((piece.text for piece in pieces[:3] if piece.kind == "heading"), "")
    return metadata.model_copy(update={"title": tidy(metadata.title) or opening})
