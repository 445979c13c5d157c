"""Putting comments and citations into a Word file, and changing nothing else in it."""

import copy
import io
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Any, NamedTuple

from docx.document import Document as WordFile
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import PartFactory, XmlPart
from docx.oxml.ns import qn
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
        comments = _appended(_comments(self._file), map(self._comment, marks))
        notes = self._add_footnotes() if self._marks.styled.in_notes else [None] * len(marks)
        # From the end, so that cutting a run moves no place that is still to come.
        for each in reversed(list(zip(marks, comments, notes, strict=True))):
            self._place(*each)
        self._list_references()
        self._file.core_properties.last_modified_by = _TAG
        self._file.save(content := io.BytesIO())
        return sealed(content.getvalue(), ".docx")

    def _place(self, mark: Mark[Place], comment: int, note: int | None) -> None:
        statement = mark.statement
        last = _ending_at(statement.last)
        _outermost(last, -1).addnext(ending := element("commentRangeEnd", id=comment))
        ending.addnext(element("r", element("commentReference", id=comment)))
        if note is not None:
            ending.addnext(_tagged(_raised(element("footnoteReference", id=note))))
        elif mark.citation and self._marks.follow_the_stop:
            ending.addnext(_tagged(*_runs(mark.citation, last)))
        elif mark.citation:
            run = _ending_at(statement.last_word)
            spans = (Span("\N{NO-BREAK SPACE}"), *mark.citation)
            _outermost(run, -1).addnext(_tagged(*_runs(spans, run)))
        first = _starting_at(statement.first)
        _outermost(first, 0).addprevious(element("commentRangeStart", id=comment))

    def _comment(self, mark: Mark[Place]) -> Any:
        """Each verdict is an author, so that Word colours it and can show or delete it alone."""
        found, verdict = mark.found, getattr(self._words, mark.found.standing)
        reason = found.reason if found.failed or found.nature != "stated" else ""
        lines = [[Span(f"{verdict[0].upper()}{verdict[1:]}. ", strong=True), Span(reason)]]
        for passage in found.passages:
            text = passage.with_heads().replace("\t", " | ").replace("\n", " / ")
            url = safe_url(passage.source.url)
            lines += [[*quoted(passage, text, self._words), *([Span(f" · {url}")] if url else [])]]
        paragraphs = (element("p", *_runs(spans)) for spans in lines)
        return element("comment", *paragraphs, author=f"{_TAG}: {verdict}", initials="Q")

    def _add_footnotes(self) -> list[int | None]:
        """Add each citation as a footnote, and return for every mark its footnote's id."""
        if (part := _footnotes(self._file)) is None:
            part = add_footnotes_part(self._file).element
        marks, paragraph = self._marks.marks, self._maker("footnote text")
        notes = (
            element("footnote", paragraph(_raised(element("footnoteRef")), *_runs(text)))
            for text in ((Span(" "), *it.citation) for it in marks if it.citation)
        )
        ids = iter(_appended(part, notes))
        return [next(ids) if it.citation else None for it in marks]

    def _list_references(self) -> None:
        if entries := self._marks.styled.references:
            title = self._maker("Heading 1")(*_runs([Span(self._words.references, strong=True)]))
            listed = _tagged(title, *(element("p", *_runs(each)) for each in entries))
            self._file.element.body.insert_element_before(listed, "w:sectPr")

    def _maker(self, style: str) -> Callable[..., Any]:
        """Return a maker of paragraphs in the draft's own style of that name, if it has one."""
        own = [self._file.styles[style].style_id] if style in self._file.styles else []
        return lambda *runs: element(
            "p", element("pPr", *(element("pStyle", val=it) for it in own)), *runs
        )


def remove_citations(file: WordFile) -> None:
    """Take out what an earlier run put in, so that a cited copy can be the next draft."""
    body: Any = file.element.body
    ours = [it for it in body.xpath(_OURS) if _is_unchanged(it)]
    numbers = {it.get(qn("w:id")) for own in ours for it in own.iter(qn("w:footnoteReference"))}
    notes = _footnotes(file)
    unwanted = [it for it in (() if notes is None else notes) if it.get(qn("w:id")) in numbers]
    comments = [it for it in _comments(file) if it.get(qn("w:author"), "").startswith(f"{_TAG}: ")]
    ids = {it.get(qn("w:id")) for it in comments}
    anchors = body.xpath(".//w:commentRangeStart | .//w:commentRangeEnd | .//w:commentReference")
    unwanted += (it for it in anchors if it.get(qn("w:id")) in ids)
    for each in (*unwanted, *ours, *comments):
        each.getparent().remove(each)


def _is_unchanged(control: Any) -> bool:
    """Once the user has typed in it, it is theirs."""
    return bool(control.find(f"{qn('w:sdtPr')}/{qn('w:tag')}").get(qn("w:val")) == _tag_of(control))


def _appended(part: Any, additions: Iterable[Any]) -> list[int]:
    """Give each an id of its own. The library would look through all the others every time."""
    first = max((int(each.get(qn("w:id"), 0)) for each in part), default=0) + 1
    numbered = dict(enumerate(additions, start=first))
    for number, each in numbered.items():
        each.set(qn("w:id"), str(number))
        part.append(each)
    return list(numbered)


def _comments(file: WordFile) -> Any:
    return file.comments._comments_elm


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
    """Step out of a field or a control, and of a link or an insertion if the run is at its side."""
    for around in takewhile(lambda it: it.tag != qn("w:p"), run.iterancestors()):
        run = around if around.tag in map(qn, ("w:sdt", "w:fldSimple")) else run
    while (parent := run.getparent()).tag in map(qn, ("w:hyperlink", "w:ins")):
        if parent[side] is not run:
            break
        run = parent
    return run
