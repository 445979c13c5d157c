"""Word documents."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.document import Document as WordDocument
from docx.oxml import parse_xml
from docx.text.paragraph import Paragraph

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, Piece, compose, tidy
from quoth.sources.extract.formats import DAMAGE, Raw, refuse_if_by
from quoth.sources.extract.metadata import describe
from quoth.sources.extract.tables import table

_MAX_COLUMNS = 64  # Word's own limit is 63.
_HEADING = re.compile(r"heading (\d)|title")
_NOTE_PARTS = ("/footnotes", "/endnotes")
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

_UNSEEN = frozenset({f"{WORD}del", f"{WORD}moveFrom", f"{WORD}rt", FALLBACK})
_NOT_ITS_TEXT = _UNSEEN | {f"{WORD}pPr", f"{WORD}rPr", f"{WORD}txbxContent"}
_SIGNS = {
    **dict.fromkeys((f"{WORD}tab", f"{WORD}br", f"{WORD}cr"), " "),
    f"{WORD}noBreakHyphen": "-",
}
# An equation's parts mean nothing side by side: a half would read as 12.
_BRACKETED = {
    f"{_MATH}num": "",
    f"{_MATH}den": "/",
    f"{_MATH}sup": "^",
    f"{_MATH}sub": "_",
    f"{_MATH}rad": "√",
}
# The Symbol font's letters are stored as private characters. These change what a figure means.
_SYMBOLS = dict(zip(b"\x2d\x6d\xa3\xb0\xb1\xb3\xb4\xb9\xbb", "−μ≤°±≥×≠≈", strict=True))
_RAISED, _LOWERED = "\ufdd0\ufdd1"  # No text holds these, so they can mark a superscript.
_EXPONENT = re.compile(rf"(?<=\d){_RAISED}(?=[-−+]?\d)")


def parse_docx(raw: Raw) -> Extracted:
    try:
        document = docx.Document(io.BytesIO(raw.data))
        refuse_if_by(document.core_properties.author)
        refuse_if_by(document.core_properties.last_modified_by)  # A draft that it cited.
        pieces = [*_pieces(document, document.element.body, {}), *_footnotes(document)]
    except DAMAGE:
        raise UnreadableError("It is a damaged or incomplete Word document.") from None
    # The author and dates in a Word file are too often those of its template.
    return compose(pieces, describe(document.core_properties.title or "", []))


def _pieces(document: WordDocument, parent: Any, styles: dict[str, str]) -> Iterator[Piece]:
    for element in parent:
        if element.tag == f"{WORD}p":
            if element.style not in styles:  # Looking a style up reads all the others.
                styles[element.style] = style_name(document, element)
            yield _paragraph(element, styles[element.style])
            boxed = _paragraphs_in(element)  # Those of text boxes that are anchored here.
            yield from (Piece("paragraph", _text_of(each)) for each in boxed)
        elif element.tag == f"{WORD}tbl":
            yield from _table(element)
        else:  # A content control or some other wrapper.
            yield from _pieces(document, element, styles)


def style_name(document: WordDocument, paragraph: Any) -> str:
    """Return the style's name, or that of the heading style that it is based on."""
    style, names = Paragraph(paragraph, document).style, list[str]()
    while style is not None and len(names) < 10:
        names.append((style.name or "").lower())
        style = style.base_style
    return next(filter(_HEADING.fullmatch, names), next(iter(names), ""))


def _paragraph(element: Any, style: str) -> Piece:
    text = _text_of(element)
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
            text = " ".join(map(_text_of, _paragraphs_in(cell)))
            if cell.vMerge == "continue" and grid:
                text = "".join(grid[-1][len(cells) : len(cells) + 1])
            cells += [text] * (min(cell.grid_span, _MAX_COLUMNS) if own[1:] else 1)
        grid.append(cells)
    repeated = [line.find(f"{WORD}trPr/{WORD}tblHeader") is not None for line in lines]
    return table(grid, [*repeated, False].index(False) or None)


def _footnotes(document: WordDocument) -> Iterator[Piece]:
    for relation in document.part.rels.values():
        if relation.reltype.endswith(_NOTE_PARTS):
            notes = _paragraphs_in(parse_xml(relation.target_part.blob))
            yield from (Piece("paragraph", _text_of(each)) for each in notes)


def _paragraphs_in(element: Any) -> Iterator[Any]:
    """Yield the paragraphs below `element`, however deep."""
    for paragraph in element.iterdescendants(f"{WORD}p"):
        if next(paragraph.iterancestors(*_UNSEEN), None) is None:
            yield paragraph


def _text_of(paragraph: Any) -> str:
    text = "".join(_parts(paragraph)).replace(_LOWERED + _RAISED, "")  # Runs split anywhere.
    return tidy(_EXPONENT.sub("^", text).replace(_RAISED, "").replace(_LOWERED, ""))


def _parts(parent: Any) -> Iterator[str]:
    for element in parent:
        if element.tag in (f"{WORD}t", f"{_MATH}t"):
            yield element.text or ""
        elif element.tag in _SIGNS:
            yield _SIGNS[element.tag]
        elif element.tag == f"{WORD}sym":
            yield _SYMBOLS.get(int(element.get(f"{WORD}char", "0"), 16) & 0xFF, " ")
        elif element.tag not in _NOT_ITS_TEXT and not _is_hidden(element):
            yield _marked(element, "".join(_parts(element)))


def _marked(element: Any, text: str) -> str:
    if text and element.tag in _BRACKETED:
        return _BRACKETED[element.tag] + (text if text.isalnum() else f"({text})")
    return f"{_RAISED}{text}{_LOWERED}" if text and is_raised(element) else text


def shown_in(run: Any, child: Any) -> str:
    """Return what a reader sees of one part of a run."""
    return "" if _is_hidden(run) else "".join(_parts([child]))


def is_raised(run: Any) -> bool:
    height = _format(run, "position") or "0"
    return _format(run, "vertAlign") == "superscript" or height[0] in "123456789"


def _is_hidden(element: Any) -> bool:
    """Text that is struck out by hand is withdrawn as surely as a tracked deletion."""
    settings = (_format(element, name) for name in ("vanish", "strike", "dstrike"))
    return any(setting not in (None, "0", "false", "off") for setting in settings)


def _format(run: Any, name: str) -> str | None:
    setting = run.find(f"{WORD}rPr/{WORD}{name}")
    return None if setting is None else str(setting.get(f"{WORD}val", ""))
