"""Word documents."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import docx
from docx.document import Document as WordDocument
from docx.oxml import parse_xml
from docx.text.paragraph import Paragraph

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, Piece, compose
from quoth.sources.extract.formats import Raw, refuse_if_by
from quoth.sources.extract.metadata import describe
from quoth.sources.extract.tables import table
from quoth.sources.extract.word_text import WORD, paragraphs_in, text_of

_MAX_COLUMNS = 64  # Word's own limit is 63.
_HEADING = re.compile(r"heading (\d)|title")
_NOTE_PARTS = ("/footnotes", "/endnotes")


def parse_docx(raw: Raw) -> Extracted:
    try:
        document = docx.Document(io.BytesIO(raw.data))
        refuse_if_by(document.core_properties.author)
        pieces = [*_pieces(document, document.element.body, {}), *_footnotes(document)]
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError):
        raise UnreadableError("It is a damaged or incomplete Word document.") from None
    # The author and dates in a Word file are too often those of its template.
    return compose(pieces, describe(document.core_properties.title or "", []))


def _pieces(document: WordDocument, parent: Any, styles: dict[str, str]) -> Iterator[Piece]:
    for element in parent:
        if element.tag == f"{WORD}p":
            if element.style not in styles:  # Looking a style up reads all the others.
                styles[element.style] = _style_of(Paragraph(element, document))
            yield _paragraph(element, styles[element.style])
            boxed = paragraphs_in(element)  # Those of text boxes that are anchored here.
            yield from (Piece("paragraph", text_of(each)) for each in boxed)
        elif element.tag == f"{WORD}tbl":
            yield from _table(element)
        else:  # A content control or some other wrapper.
            yield from _pieces(document, element, styles)


def _style_of(paragraph: Paragraph) -> str:
    """Return the style's name, or that of the heading style that it is based on."""
    style, names = paragraph.style, list[str]()
    while style is not None and len(names) < 10:
        names.append((style.name or "").lower())
        style = style.base_style
    return next(filter(_HEADING.fullmatch, names), next(iter(names), ""))


def _paragraph(element: Any, style: str) -> Piece:
    text = text_of(element)
    if heading := _HEADING.fullmatch(style):
        return Piece("heading", text, int(heading[1] or 1))
    depth = element.find(f"{WORD}pPr/{WORD}numPr/{WORD}ilvl")
    if depth is not None or style.startswith(("list bullet", "list number")):
        return Piece("item", text, 1 if depth is None else int(depth.get(f"{WORD}val", 0)) + 1)
    return Piece("paragraph", text)


def _table(element: Any) -> list[Piece]:
    lines = element.xpath("./w:tr | ./w:sdt/w:sdtContent/w:tr")
    lines = [line for line in lines if line.find(f"{WORD}trPr/{WORD}del") is None]
    grid: list[list[str]] = []
    for line in lines:
        cells = [""] * min(line.grid_before, _MAX_COLUMNS)
        own = line.xpath("./w:tc | ./w:sdt/w:sdtContent/w:tc")
        for cell in own:
            text = " ".join(map(text_of, paragraphs_in(cell)))
            if cell.vMerge == "continue" and grid:
                text = "".join(grid[-1][len(cells) : len(cells) + 1])
            cells += [text] * (min(cell.grid_span, _MAX_COLUMNS) if own[1:] else 1)
        grid.append(cells)
    repeated = [line.find(f"{WORD}trPr/{WORD}tblHeader") is not None for line in lines]
    return table(grid, [*repeated, False].index(False) or None)


def _footnotes(document: WordDocument) -> Iterator[Piece]:
    for relation in document.part.rels.values():
        if relation.reltype.endswith(_NOTE_PARTS):
            notes = paragraphs_in(parse_xml(relation.target_part.blob))
            yield from (Piece("paragraph", text_of(each)) for each in notes)
