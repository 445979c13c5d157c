"""Telling what a document is, by its content first, and handing it to the right parser."""

import re
from pathlib import PurePosixPath
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted

Format = Literal["html", "pdf", "docx", "markdown", "csv", "text"]

MAX_TEXT_BYTES = 10_000_000
MAX_PACKED_BYTES = 100_000_000
SNIFFED_BYTES = 1024

SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".txt", ".text", ".rst", ".adoc", ".org"), "text"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".pdf": "pdf",
    ".docx": "docx",
}
CONVERTIBLE = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), "DOCX"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers"), "CSV"),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".epub"), "PDF"),
}
"""Documents that are not read, and what to save them as."""
OWN_OUTPUT = "It belongs to Quoth's own notes, reports or settings, which are never evidence."

_MEDIA_TYPES: dict[str, Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
}
_PDF = re.compile(rb"(?:\A|[\r\n]|\A\xef\xbb\xbf)%PDF-\d")
_HTML = re.compile(rb"\W*(?:<\?xml[^>]*>\s*)?<?(?:!?doctype html|html[\s>])", re.IGNORECASE)
_GENERATOR = re.compile(rb'<meta name="generator" content="(\w+)"')
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_BINARY = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|\x1f\x8b|\x7fELF|RIFF.{4}W|.{4}ftyp", re.DOTALL)


class Raw(NamedTuple):
    """A document as it arrived."""

    data: bytes
    url: str
    media_type: str = ""
    charset: str = ""


def check_size(opening: bytes, size: int) -> None:
    """Refuse a document that is too large for its kind, as told by its first bytes."""
    limit = MAX_PACKED_BYTES if is_packed(opening) else MAX_TEXT_BYTES
    if size > limit:
        raise UnreadableError(f"It is over the limit of {limit // 1_000_000} MB.")


def refuse_if_by(author: str) -> None:
    """Quoth signs what it writes, so that a copy of a report cannot come back as a source."""
    if author == "Quoth":
        raise UnreadableError(OWN_OUTPUT)


def is_packed(opening: bytes) -> bool:
    return opening.startswith(_ZIP) or bool(_PDF.search(opening))


def format_of(raw: Raw) -> Format:
    opening = raw.data[:SNIFFED_BYTES]
    if not raw.data:
        raise UnreadableError("It is empty.")
    if is_packed(opening):
        return "docx" if opening.startswith(_ZIP) else "pdf"
    if opening.startswith(_OLD_OFFICE):
        raise UnreadableError("It is an Office file that has a password or is in an old format.")
    if _BINARY.match(opening):
        raise UnreadableError("It is not in a format that Quoth reads.")
    if _HTML.match(opening):
        return "html"
    suffix = PurePosixPath(urlsplit(raw.url).path).suffix.lower()
    return _MEDIA_TYPES.get(raw.media_type) or SUFFIXES.get(suffix, "text")


def parse(raw: Raw) -> Extracted:
    """Read a document in this process. A parser is imported when it is first needed."""
    match format_of(raw):
        case "html":
            from quoth.sources.extract.html import parse_html

            if generator := _GENERATOR.search(raw.data, 0, 4 * SNIFFED_BYTES):
                refuse_if_by(generator[1].decode())
            return parse_html(raw.data, raw.url, raw.charset)
        case "pdf":
            from quoth.sources.extract.pdf import parse_pdf

            return parse_pdf(raw.data)
        case "docx":
            from quoth.sources.extract.word import parse_docx

            return parse_docx(raw.data)
        case typed:
            from quoth.sources.extract.typed import parse_typed

            return parse_typed(raw, typed)
