"""A stored source, as it is read a part at a time."""

from quoth.records import Record
from quoth.records.documents import Block, Source

PART_CHARACTERS = 24_000


class SourceText(Record):
    """Some of a source's stored text. Every offset counts from the start of the whole."""

    source: Source
    start: int
    end: int
    length: int
    """Of the whole text. While `end` is less, there is more to read from there."""
    text: str
    quoted: tuple[tuple[int, int], ...] = ()
    """Where the quote that was asked for stands."""
    pages: dict[int, int] = {}  # noqa: RUF012
    """Where each page begins that it has some of, by the page's number."""
    last_page: int = 0
    omission: str | None = None
    newer: str | None = None
    """The id of the latest version, if this is an older one."""

    def between(self, start: int, end: int) -> str:
        return self.text[max(0, start - self.start) : max(0, end - self.start)]

    def page_at(self, offset: int) -> int | None:
        return max((number for number, at in self.pages.items() if at <= offset), default=None)


class SourcePart(SourceText):
    """The text, with what is needed to lay it out."""

    blocks: tuple[Block, ...] = ()
    columns: tuple[str, ...] = ()
    """The heads of the table that it begins in the middle of."""
