"""Putting comments and citations into a Word file, and changing nothing else in it."""

import copy
import io
from collections.abc import Iterable
from typing import Any, NamedTuple

from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import PartFactory, XmlPart
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from quoth.commands.cite.marks import Mark, Marks, quoted
from quoth.document.sentence import Span
from quoth.publish.docx.styles import element
from quoth.publish.docx.text import add_footnotes_part
from quoth.publish.seal import sealed
from quoth.records import digest
from quoth.text.markup import printable, safe_url

_TAG = "Quoth"
_OURS = f".//w:sdt[w:sdtPr/w:tag[starts-with(@w:val, '{_TAG} ')]]"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

# Otherwise python-docx holds a file's footnotes as bytes, which cannot be added to.
PartFactory.part_type_for[CONTENT_TYPE.WML_FOOTNOTES] = XmlPart


class Place(NamedTuple):
    """A letter of one of a run's children."""

    element: Any
    offset: int


class WordCopy:
    """Each citation is in a content control, by which a later run tells it from the user's."""

    def __init__(self, file: WordFile, marks: Marks[Place]):
        self._file = file
        self._marks = marks
        self._words = marks.words

    def write(self) -> bytes:
        marks = self._marks.marks
        notes = [self._footnote(it) if self._marks.styled.in_notes else None for it in marks]
        comments = list(map(self._comment, marks))
        # From the end, so that cutting a run moves no place that is still to come.
        for each in reversed(list(zip(marks, comments, notes, strict=True))):
            self._place(*each)
        self._list_references()
        self._file.core_properties.last_modified_by = _TAG
        self._file.save(content := io.BytesIO())
        return sealed(content.getvalue(), ".docx")

    def _place(self, mark: Mark[Place], comment: int, note: Any) -> None:
        statement = mark.statement
        last = _ending_at(statement.last)
        _outermost(last, -1).addnext(ending := element("commentRangeEnd", id=comment))
        ending.addnext(element("r", element("commentReference", id=comment)))
        if note is not None:
            ending.addnext(_tagged(note))
        elif mark.citation and self._marks.follow_the_stop:
            ending.addnext(_tagged(*_runs(mark.citation, last)))
        elif mark.citation:
            run = _ending_at(statement.last_word)
            spans = (Span("\N{NO-BREAK SPACE}"), *mark.citation)
            _outermost(run, -1).addnext(_tagged(*_runs(spans, run)))
        first = _starting_at(statement.first)
        _outermost(first, 0).addprevious(element("commentRangeStart", id=comment))

    def _comment(self, mark: Mark[Place]) -> int:
        """Each verdict is an author, so that Word colours it and can show or delete it alone."""
        found, verdict = mark.found, getattr(self._words, mark.found.standing)
        comment = self._file.comments.add_comment(author=f"{_TAG}: {verdict}", initials="Q")
        reason = found.reason if found.failed or found.nature != "stated" else ""
        lines = [[Span(f"{verdict[0].upper()}{verdict[1:]}. ", strong=True), Span(reason)]]
        for passage in found.passages:
            text = passage.with_heads().replace("\t", " | ").replace("\n", " / ")
            url = safe_url(passage.source.url)
            lines += [[*quoted(passage, text, self._words), *([Span(f" · {url}")] if url else [])]]
        for at, spans in enumerate(lines):
            paragraph = comment.add_paragraph() if at else comment.paragraphs[0]
            paragraph._p.extend(_runs(spans))
        return comment.comment_id

    def _footnote(self, mark: Mark[Place]) -> Any:
        """Add the citation as a footnote, and return the run that refers to it."""
        if not mark.citation:
            return None
        notes = _footnotes(self._file)
        notes = add_footnotes_part(self._file).element if notes is None else notes
        number = max(int(each.get(qn("w:id"))) for each in notes) + 1
        text = _runs((Span(" "), *mark.citation))
        paragraph = Paragraph(element("p", _raised(element("footnoteRef")), *text), self._file)
        self._use_style(paragraph, "footnote text")
        notes.append(element("footnote", paragraph._p, id=number))
        return _raised(element("footnoteReference", id=number))

    def _list_references(self) -> None:
        if not (entries := self._marks.styled.references):
            return
        title = Span(self._words.references, strong=True)
        paragraphs = [Paragraph(element("p", *_runs(it)), self._file) for it in ([title], *entries)]
        self._use_style(paragraphs[0], "Heading 1")
        body: Any = self._file.element.body
        body.insert_element_before(_tagged(*(each._p for each in paragraphs)), "w:sectPr")

    def _use_style(self, paragraph: Paragraph, name: str) -> None:
        """Use the draft's own style of that name, if it has one."""
        styles: Any = self._file.styles
        if name in styles and styles[name].type == WD_STYLE_TYPE.PARAGRAPH:
            paragraph.style = styles[name]


def remove_citations(file: WordFile) -> None:
    """Take out what an earlier run put in, so that a cited copy can be the next draft."""
    body: Any = file.element.body
    ours = [it for it in body.xpath(_OURS) if _is_unchanged(it)]
    numbers = {it.get(qn("w:id")) for own in ours for it in own.iter(qn("w:footnoteReference"))}
    notes = _footnotes(file)
    unwanted = [it for it in (() if notes is None else notes) if it.get(qn("w:id")) in numbers]
    comments: list[Any] = [it for it in file.comments if it.author.startswith(f"{_TAG}: ")]
    ids = {str(it.comment_id) for it in comments}
    anchors = body.xpath(".//w:commentRangeStart | .//w:commentRangeEnd | .//w:commentReference")
    unwanted += (it for it in anchors if it.get(qn("w:id")) in ids)
    for each in (*unwanted, *ours, *(it._comment_elm for it in comments)):
        each.getparent().remove(each)


def _is_unchanged(control: Any) -> bool:
    """Once the user has typed in it, it is theirs."""
    return bool(control.find(f"{qn('w:sdtPr')}/{qn('w:tag')}").get(qn("w:val")) == _tag_of(control))


def _footnotes(file: WordFile) -> Any:
    related = (it for it in file.part.rels.values() if it.reltype == RELATIONSHIP_TYPE.FOOTNOTES)
    return next((it.target_part.element for it in related), None)


def _tagged(*content: Any) -> Any:
    held = element("sdtContent", *content)
    return element("sdt", element("sdtPr", element("tag", val=_tag_of(held))), held)


def _tag_of(held: Any) -> str:
    return f"{_TAG} {digest(''.join(it.text or '' for it in held.iter(qn('w:t'))))}"


def _raised(content: Any) -> Any:
    return element("r", element("rPr", element("vertAlign", val="superscript")), content)


def _runs(spans: Iterable[Span], beside: Any = None) -> list[Any]:
    """Return runs in the typeface and size of the one that they stand `beside`."""
    look = () if beside is None else beside.xpath("w:rPr/w:rFonts | w:rPr/w:sz | w:rPr/w:szCs")
    runs = []
    for span in spans:
        run = Run(element("r", element("rPr", *map(copy.deepcopy, look))), None)  # type: ignore[arg-type]
        run.text, run.bold, run.italic = (
            printable(span.text),
            span.strong or None,
            span.emphasis or None,
        )
        runs.append(run._r)
    return runs


def _ending_at(place: Place) -> Any:
    """Return a run that ends with this letter, cutting the present one in two if need be."""
    text, run = place.element, place.element.getparent()
    rest = list(text.itersiblings())
    if text.tag == qn("w:t") and (tail := text.text[place.offset + 1 :]):
        rest.insert(0, element("t"))
        text.text, rest[0].text = text.text[: place.offset + 1], tail
        for each in (text, rest[0]):
            each.set(_SPACE, "preserve")
    if rest:
        run.addnext(element("r", *map(copy.deepcopy, run.findall(qn("w:rPr"))), *rest))
    return run


def _starting_at(place: Place) -> Any:
    if place.offset:
        return _ending_at(place._replace(offset=place.offset - 1)).getnext()
    before = place.element.getprevious()
    if before is not None and before.tag != qn("w:rPr"):
        _ending_at(Place(before, len(before.text or "")))
    return place.element.getparent()


def _outermost(run: Any, side: int) -> Any:
    """Step out of a link or a tracked insertion, if the run is at that side of it."""
    while (parent := run.getparent()).tag in map(qn, ("w:hyperlink", "w:ins")):
        if parent[side] is not run:
            break
        run = parent
    return run
