"""Files that people type: Markdown, plain text and CSV."""

import re
from collections.abc import Iterator
from itertools import groupby

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from quoth.files import decode
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, Metadata, Piece, compose, unwrap
from quoth.sources.extract.formats import OWN_OUTPUT, Format, Raw
from quoth.sources.extract.hidden import remove_hidden
from quoth.sources.extract.metadata import describe
from quoth.sources.extract.outline import outline
from quoth.sources.extract.typed_tables import read_table

MAX_MARKDOWN_LINES = 100_000
MAX_MARKDOWN_DEPTH = 100

BULLET = re.compile(r"\s*(?:[-*+•◦▪‣–]|\d{1,3}[.)])\s+")
_FRONT_MATTER = re.compile(r"(?s)\s*---[ \t]*\n(\s*[\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)")
_FIELD = re.compile(r"^(\w+):[ \t]*(.*)$", re.MULTILINE)
# A note, a report or the index of notes.
_SIGNED_BY_QUOTH = re.compile(
    r"\A\s*---[ \t]*\n(?:(?!---).*\n){0,50}quoth-revision:"
    r"|\n<!-- (?:Written by Quoth|Quoth writes this page)"
)
_UNDERLINE = re.compile(r"([=~^*#-])\1{2,}")
_MAX_WRAP_WIDTH = 130


def parse_typed(raw: Raw, kind: Format) -> Extracted:
    text = decode(raw.data)
    if text is None or "\0" in text:
        raise UnreadableError("It holds bytes that are not text, in no format that Quoth reads.")
    if _SIGNED_BY_QUOTH.search(text):
        raise UnreadableError(OWN_OUTPUT)
    if kind == "markdown":
        return _markdown(text, raw.url)
    return compose(read_table(text) if kind == "csv" else list(_plain(text)))


def _markdown(text: str, url: str) -> Extracted:
    metadata = Metadata()
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip("\"' ") for name, value in _FIELD.findall(front[1])}
        title, author, day = (fields.get(name, "") for name in ("title", "author", "date"))
        metadata, text = describe(title, [author], day, fields.get("doi", "")), text[front.end() :]
    # HTML inside Markdown is read as HTML, so that its comments and hidden text are dropped too.
    body = LexborHTMLParser(f"<body>{_as_html(text)}").body
    assert body is not None
    remove_hidden(body)
    return compose([piece for piece, _ in outline(body, url)], metadata)


def _as_html(markdown: str) -> str:
    if markdown.count("\n") > MAX_MARKDOWN_LINES:
        raise UnreadableError(f"It is over the limit of {MAX_MARKDOWN_LINES:,} lines of Markdown.")
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_DEPTH}).enable("table")
    tokens = parser.parse(markdown)
    # At its limit, the parser drops the rest of the text without a word.
    if any(token.level >= MAX_MARKDOWN_DEPTH - 1 for token in tokens):
        raise UnreadableError(f"Its lists or quotes are nested over {MAX_MARKDOWN_DEPTH} deep.")
    return str(parser.renderer.render(tokens, parser.options, {}))


def _plain(text: str) -> Iterator[Piece]:
    for filled, group in groupby(text.splitlines(), key=lambda line: bool(line.strip())):
        if filled:
            yield from _stanza([line.rstrip() for line in group])


def _stanza(lines: list[str]) -> Iterator[Piece]:
    """Read the lines between two blank ones."""
    width = max(map(len, lines))
    held: list[str] = []
    for line in lines:
        if _UNDERLINE.fullmatch(line.strip()):
            if held:
                yield Piece("heading", unwrap(held), 1 if "=" in line else 2)
            held = []
            continue
        if held and (BULLET.match(line) or not _runs_on(held[-1], line, width)):
            yield prose(unwrap(held))
            held = []
        held.append(line)
    yield prose(unwrap(held))


def _runs_on(line: str, following: str, width: int) -> bool:
    """Tell a line that was broken to fit from one that ends where its writer meant it to."""
    if following.lstrip()[:1].islower():
        return True
    full = len(line) + 1 + len(following.split()[0]) > 0.85 * width
    return full and 30 <= width <= _MAX_WRAP_WIDTH


def prose(text: str) -> Piece:
    """Return a paragraph, or an item if it has a bullet. A number may be a fact, and stays."""
    if bullet := BULLET.match(text):
        return Piece("item", text if text[0].isdigit() else text[bullet.end() :], 1)
    return Piece("paragraph", text)
