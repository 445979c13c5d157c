"""A Word draft, read as it stands with its tracked changes accepted."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx

from quoth.commands.cite.marks import Marks
from quoth.commands.cite.statements import Piece, cells
from quoth.commands.cite.word_copy import Place, WordCopy, remove_citations
from quoth.sources.extract.word import FALLBACK, WORD, is_raised, shown_in, style_name

Letters = list[tuple[str, Place]]

_UNSEEN = tuple(f"{WORD}{name}" for name in ("del", "moveFrom", "txbxContent", "rt"))
# What Word, Zotero or EndNote generates is not the author's claim.
_GENERATED = re.compile(r"\s*(?:ADDIN|CITATION|BIBLIOGRAPHY|TOC|NOTEREF|INDEX)\b")
_HEADING = re.compile(r"heading \d|(?:sub)?title")
_NOT_PROSE = re.compile(r"toc |bibliography|.*\bcode\b|html preformatted|caption|author$|date$")
_TYPED_BULLET = re.compile(r"\s*(?:[-–•*◦▪]|\(?\w{1,2}\)|\d{1,3}(?:\.\d{1,3})*\.)\s+")
_NOTE_NUMBER = re.compile(r"[\d,–\s-]+")
_LONGEST_HEADING = 100


class WordDraft:
    def __init__(self, data: bytes):
        self._file = docx.Document(io.BytesIO(data))
        remove_citations(self._file)
        self._styles: dict[str, str] = {}
        self._fields: list[str] = []
        """The instructions of the fields that are open. One may span many paragraphs."""

    @property
    def default_style(self) -> str:
        """Numbers in brackets, or footnotes if the draft has such numbers of its own."""
        text = "".join(self._file.element.body.xpath(".//w:t/text()"))
        return "chicago-notes-bibliography" if re.search(r"\[\d{1,3}[],–-]", text) else "ieee"

    def pieces(self) -> Iterator[Piece[Place]]:
        return self._pieces(self._file.element.body)

    def cited(self, marks: Marks[Place]) -> bytes:
        return WordCopy(self._file, marks).write()

    def _pieces(self, parent: Any) -> Iterator[Piece[Place]]:
        for element in parent:
            if element.tag == f"{WORD}p":
                yield self._paragraph(element)
                yield from _boxes(element)
            elif element.tag == f"{WORD}tbl":
                yield from cells(list(self._rows(element)))
            elif element.tag not in _UNSEEN:
                yield from self._pieces(element)

    def _paragraph(self, element: Any) -> Piece[Place]:
        if element.style not in self._styles:
            self._styles[element.style] = style_name(self._file, element)
        style, letters = self._styles[element.style], self._letters(element)
        text = "".join(letter for letter, _ in letters)
        if _HEADING.fullmatch(style) or (
            _is_bold_line(text, letters) and not text.rstrip().endswith(":")
        ):
            return Piece("heading", letters)
        if _NOT_PROSE.match(style):
            return Piece("aside", letters)
        typed = _TYPED_BULLET.match(text)
        is_item = typed or style.startswith("list") or element.xpath("w:pPr/w:numPr")
        return Piece("item" if is_item else "paragraph", letters[typed.end() if typed else 0 :])

    def _rows(self, table: Any) -> Iterator[list[Letters]]:
        """A merged cell is a head for each column and row that it spans, and a claim once."""
        above: list[Letters] = []
        for row in table.xpath("(w:tr | w:sdt/w:sdtContent/w:tr)[not(w:trPr/w:del)]"):
            own: list[Letters] = [[] for _ in range(min(row.grid_before, 64))]
            for cell in row.xpath("w:tc | w:sdt/w:sdtContent/w:tc"):
                letters = self._cell(cell)
                if cell.vMerge == "continue" and not own and above:
                    letters = above[0]
                own += [letters, *[[] if above else letters] * (min(cell.grid_span, 64) - 1)]
            is_title = not above and all(each is own[0] for each in own)
            yield own[:1] if is_title else own
            above = [] if is_title else own

    def _cell(self, cell: Any) -> Letters:
        lines = filter(None, map(self._letters, cell.iter(f"{WORD}p")))
        return [each for line in lines for each in (*line, ("\n", line[-1][1]))]

    def _letters(self, paragraph: Any) -> Letters:
        letters: Letters = []
        for run in paragraph.iter(f"{WORD}r"):
            if next(run.iterancestors(*_UNSEEN, FALLBACK), None) is None:
                own = [each for child in run for each in self._of_child(run, child)]
                letters += _as_read(own, letters[-1][0]) if letters and is_raised(run) else own
        return letters

    def _of_child(self, run: Any, child: Any) -> Letters:
        if child.tag == f"{WORD}fldChar":
            kind = child.get(f"{WORD}fldCharType")
            self._fields = self._fields[: -1 if kind == "end" else None] + [""] * (kind == "begin")
        elif child.tag == f"{WORD}instrText" and self._fields:
            self._fields[-1] = (self._fields[-1] + (child.text or ""))[:100]
        if any(map(_GENERATED.match, (*self._fields, run.getparent().get(f"{WORD}instr", "")))):
            return []
        text = "\n" if child.tag == f"{WORD}br" else shown_in(run, child)
        return [(letter, Place(child, at)) for at, letter in enumerate(text)]


def _as_read(raised: Letters, before: str) -> Letters:
    """A raised number is a power after a digit, and a typed note's number after a stop."""
    if not (raised and _NOTE_NUMBER.fullmatch("".join(letter for letter, _ in raised))):
        return raised
    return [("^", raised[0][1]), *raised] if before.isdigit() else raised * before.isalpha()


def _is_bold_line(text: str, letters: Letters) -> bool:
    """Many people make a heading with the bold button."""
    if not 0 < len(text.strip()) <= _LONGEST_HEADING or text.rstrip().endswith((".", "。")):
        return False
    runs = {place.element.getparent() for letter, place in letters if letter.strip()}
    return all(run.xpath("w:rPr/w:b[not(@w:val='0' or @w:val='false')]") for run in runs)


def _boxes(paragraph: Any) -> Iterator[Piece[Place]]:
    """Word allows no comment in a text box."""
    for box in paragraph.iter(f"{WORD}txbxContent"):
        if next(box.iterancestors(FALLBACK), None) is None:
            texts = (it for line in box for it in (*(t.text for t in line.iter(f"{WORD}t")), "\n"))
            yield Piece("aside", [(it, Place(box, 0)) for text in texts for it in text or ""])
