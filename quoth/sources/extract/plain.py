"""Plain text."""

import re
from collections.abc import Iterator
from itertools import groupby

from quoth.files import decode
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, Piece, compose, unwrap
from quoth.sources.extract.formats import OWN_OUTPUT, Raw

BULLET = re.compile(r"\s*(?:[-*+•◦▪‣–·\uf0a7\uf0b7]|\d{1,3}[.)])\s+")
# A note, a report or the index of notes.
_SIGNED_BY_QUOTH = re.compile(
    r"\A\s*---[ \t]*\n(?:(?!---).*\n){0,50}quoth-revision:"
    r"|\n<!-- (?:Written by Quoth|Quoth writes this page)|\A.*[,;]Written by Quoth: "
)
_UNDERLINE = re.compile(r"([=~^*#-])\1{2,}")
_MAX_WRAP_WIDTH = 130


def parse_text(raw: Raw) -> Extracted:
    return compose(plain_pieces(text_of_file(raw)))


def text_of_file(raw: Raw) -> str:
    text = decode(raw.data, raw.charset)
    if text is None:
        raise UnreadableError("It holds bytes that are not text, in no format that Quoth reads.")
    if _SIGNED_BY_QUOTH.search(text):
        raise UnreadableError(OWN_OUTPUT)
    return text.replace("\0", "")


def plain_pieces(text: str) -> list[Piece]:
    groups = groupby(map(str.rstrip, text.splitlines()), key=bool)
    return [piece for filled, lines in groups if filled for piece in _stanza(list(lines))]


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
