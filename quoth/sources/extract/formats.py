"""Telling what a document is, by its content first, and how large it may be."""

import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from quoth.sources.errors import UnreadableError

Format = Literal[
    "html", "pdf", "docx", "markdown", "csv", "text", "sheets", "slides", "epub", "rtf", "mail",
    "webarchive", "image",
]  # fmt: skip

MAX_TEXT_BYTES = 10_000_000
MAX_PACKED_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_XML_BYTES = 50_000_000
MAX_SCANS = 200
SNIFFED_BYTES = 1024

SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".txt", ".text", ".rst", ".adoc", ".org"), "text"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "sheets"),
    **dict.fromkeys((".eml", ".mht", ".mhtml"), "mail"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"), "image"),
    ".pdf": "pdf",
    ".docx": "docx",
    ".pptx": "slides",
    ".epub": "epub",
    ".rtf": "rtf",
    ".webarchive": "webarchive",
}
CONVERTIBLE = {
    **dict.fromkeys((".doc", ".odt", ".pages"), "DOCX"),
    **dict.fromkeys((".ppt", ".odp"), "PPTX"),
    **dict.fromkeys((".msg", ".mbox"), "EML"),
    ".numbers": "XLSX",
    ".heic": "JPEG",
}
"""Documents that are not read, and what to save them as."""
OWN_OUTPUT = "It belongs to Quoth's own notes, reports or settings, which are never evidence."
UNKNOWN_FORMAT = "It is not in a format that Quoth reads."

DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    SyntaxError,
    RuntimeError,
)
"""What reading a damaged ZIP file, or the XML in it, raises."""

_MEDIA_TYPES: dict[str, Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "message/rfc822": "mail",
}
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SIGNATURES: dict[Format, re.Pattern[bytes]] = {
    "pdf": re.compile(rb"(?:.*[\r\n]|\xef\xbb\xbf)?%PDF-\d", re.DOTALL),
    "rtf": re.compile(rb"\W{0,8}?\{\\rtf"),
    "image": re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|RIFF.{4}WEBP", re.DOTALL),
    "webarchive": re.compile(rb"bplist00"),
    "mail": re.compile(
        rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*"
        rb"(?:Received:|MIME-Version:|Message-ID:|Content-Type: multi)",
        re.IGNORECASE,
    ),
}
_PACKAGES: dict[str, Format] = {
    "word/": "docx",
    "xl/": "sheets",
    "ppt/": "slides",
    "META-INF/container.xml": "epub",
}
_HTML = re.compile(rb"\W*(?:<\?xml[^>]*>\s*)?<?(?:!?doctype html|html[\s>])", re.IGNORECASE)
_EXCEL_XML = re.compile(rb"^\W*<\?xml[^<]*(?:<\?[^<]*)?<(?:ss:)?Workbook\s")
_BINARY = re.compile(rb"GIF8|\x1f\x8b|\x7fELF|RIFF.{4}W|.{4}ftyp", re.DOTALL)


class Raw(NamedTuple):
    """A document as it arrived."""

    data: bytes
    url: str
    media_type: str = ""
    charset: str = ""
    ocr: bool = False
    """Whether to read its scans, which is slow and needs an extra."""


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
    """Say whether its bytes may be much more than its text."""
    return opening.startswith((_ZIP, _OLD_OFFICE)) or _signed(opening) is not None


def format_of(raw: Raw) -> Format:
    opening = raw.data[:SNIFFED_BYTES]
    if not raw.data:
        raise UnreadableError("It is empty.")
    if opening.startswith(_ZIP):
        return _packaged(raw.data)
    if opening.startswith(_OLD_OFFICE):
        return _old_office(raw.data)
    if signed := _signed(opening):
        return signed
    if _BINARY.match(opening):
        raise UnreadableError(UNKNOWN_FORMAT)
    if _EXCEL_XML.search(opening):
        raise UnreadableError("It is a spreadsheet in Excel's old XML format. Save it as XLSX.")
    if _HTML.match(opening):
        return "html"
    named = SUFFIXES.get(PurePosixPath(urlsplit(raw.url).path).suffix.lower(), "text")
    if named == "sheets":  # Many a program exports a page or a CSV under Excel's name.
        named = "html" if b"<table" in raw.data[: 16 * SNIFFED_BYTES].lower() else "csv"
    is_text = named in ("html", "markdown", "csv", "mail")
    return _MEDIA_TYPES.get(raw.media_type) or (named if is_text else "text")


def _signed(opening: bytes) -> Format | None:
    return next((name for name, pattern in _SIGNATURES.items() if pattern.match(opening)), None)


def _packaged(data: bytes) -> Format:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            members = package.infolist()
    except DAMAGE:
        raise UnreadableError("It is damaged or incomplete.") from None
    kinds = (kind for m in members for at, kind in _PACKAGES.items() if m.filename.startswith(at))
    kind = "sheets" if b"opendocument.spreadsheet" in data[:200] else next(kinds, None)
    if kind is None:
        raise UnreadableError(UNKNOWN_FORMAT)
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise UnreadableError(f"It unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
    markup = sum(each.file_size for each in members if each.filename.endswith(("xml", "html")))
    if markup > MAX_XML_BYTES and kind != "sheets":  # A sheet is read as a stream.
        raise UnreadableError(f"Its markup is over the limit of {MAX_XML_BYTES // 10**6} MB.")
    return kind


def _old_office(data: bytes) -> Format:
    def has_stream(name: str) -> bool:
        return f"{name}\0".encode("utf-16-le") in data

    if has_stream("EncryptedPackage"):
        raise UnreadableError("It is an Office file that needs a password.")
    if has_stream("Workbook") and not has_stream("WordDocument"):
        return "sheets"
    raise UnreadableError(
        "It is an Office file in an old format, or a damaged one. Save it as DOCX, XLSX or PPTX."
    )
