"""Words, links and real footnotes inside a Word paragraph."""

from collections.abc import Iterable
from typing import Any

from docx.document import Document as WordFile
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part, XmlPart
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from quoth.document.page import Footnote
from quoth.document.sentence import Line, Sentence, Span
from quoth.publish.docx.styles import element
from quoth.publish.references import linked_to_quote


class DocxWriter:
    def __init__(self, file: WordFile, footnotes: Iterable[Footnote]):
        self._file = file
        self._notes = {note.number: note for note in footnotes}
        self._part = add_footnotes_part(file)
        # Word numbers footnotes itself, in the order of their first use.
        self._placed: dict[int, int] = {}

    def line(self, paragraph: Paragraph, line: Line) -> None:
        for at, sentence in enumerate(line):
            if at:
                paragraph.add_run(" ")
            self.spans(paragraph, sentence.spans)
            self._tail(paragraph, sentence)

    def spans(self, paragraph: Paragraph, spans: Iterable[Span], part: Part | None = None) -> None:
        for span in spans:
            style = "Hyperlink" if span.url else "Inline Code" if span.code else None
            run = paragraph.add_run(span.text, style)
            run.bold, run.italic = span.strong or None, span.emphasis or None
            run.font.strike = span.struck or None
            if span.url:
                owner = part or self._file.part
                target = owner.relate_to(span.url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                link = element("hyperlink", run._r)
                link.set(qn("r:id"), target)
                paragraph._p.append(link)

    def _tail(self, paragraph: Paragraph, sentence: Sentence) -> None:
        if sentence.citations and sentence.shown[-1].isalnum():
            # Without it, "10" and its footnote would read as a power.
            _raised(paragraph, "\N{NO-BREAK SPACE}")
        for at, number in enumerate(sentence.citations):
            if at:
                _raised(paragraph, ",")
            cite = self._cite_again if number in self._placed else self._cite
            cite(paragraph, number)
        if sentence.mark:
            paragraph.add_run(f" [{sentence.mark}]", f"{sentence.standing} mark".title())

    def _cite(self, paragraph: Paragraph, number: int) -> None:
        place = self._placed[number] = len(self._placed) + 1
        paragraph._p.append(element("bookmarkStart", id=place, name=f"_Ref{place}"))
        _raised(paragraph).append(element("footnoteReference", id=place))
        paragraph._p.append(element("bookmarkEnd", id=place))
        self._part.element.append(element("footnote", self._footnote(number), id=place))

    def _cite_again(self, paragraph: Paragraph, number: int) -> None:
        """Refer to the footnote by a field, which follows it if Word renumbers."""
        place = self._placed[number]
        field = f"NOTEREF _Ref{place} \\f \\h"
        paragraph._p.append(element("fldSimple", _raised(paragraph, str(place)), instr=field))

    def _footnote(self, number: int) -> Any:
        note = Paragraph(element("p"), self._file)
        note.style = "footnote text"
        _raised(note).append(element("footnoteRef"))
        self.spans(note, [Span(" "), *linked_to_quote(self._notes[number])], self._part)
        return note._p


def _raised(paragraph: Paragraph, text: str = "") -> Any:
    return paragraph.add_run(text, "footnote reference")._r


def add_footnotes_part(file: WordFile) -> XmlPart:
    rules = {-1: "separator", 0: "continuationSeparator"}
    separators = (
        element("footnote", element("p", element("r", element(kind))), type=kind, id=number)
        for number, kind in rules.items()
    )
    name, root = PackURI("/word/footnotes.xml"), element("footnotes", *separators)
    part = XmlPart(name, CONTENT_TYPE.WML_FOOTNOTES, root, file.part.package)
    file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    return part
