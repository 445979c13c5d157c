"""Cutting text into sentences, and telling those of the record from those a user wrote."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from quoth.labels import Labels
from quoth.publish.compose import label
from quoth.publish.document import Document, Footnote, Line, Span, Statement, statements_of
from quoth.publish.reader.footnotes import Footnotes
from quoth.publish.reader.inline import Inline, Mark
from quoth.text.sentences import sentence_spans

_OPENING = 24
_FULL_STOPS = ".!?。！？”"


class Statements:
    """A sentence keeps its verdict only while its words, citations and mark are all unchanged."""

    def __init__(self, original: Document | None, footnotes: Footnotes, words: Labels):
        self._footnotes = footnotes
        self._new_mark = words.unchecked if original else ""
        self._ids = {note.number: note.id for note in original.footnotes} if original else {}
        self._by_opening: dict[str, list[Statement]] = {}
        originals = statements_of(original.blocks if original else ())
        for known in dict.fromkeys([label(words.judgement, words), *originals]):
            self._by_opening.setdefault(known.text[:_OPENING], []).append(known)

    def split(self, inline: Inline) -> Line:
        ends, line, start = _sentence_ends(inline), [], 0
        while start < len(inline.text):
            statement = self._known(inline, start) or self._new(
                inline, start, ends[bisect_right(ends, start)]
            )
            line.append(statement)
            start += len(statement.text)
            start += inline.text.startswith(" ", start)
        return tuple(line)

    def heading(self, inline: Inline) -> Line:
        """Read a heading, which is a claim only if it cites."""
        if inline.cites:
            return self.split(inline)
        return (Statement(inline.spans()),) if inline.text else ()

    def code(self, text: str, below: Inline) -> Statement:
        """Read a code block, whose citations and mark stand on the line `below` it."""
        cites = [cite for cites in below.cites.values() for cite in cites]
        marks = {len(text): mark for mark in below.marks.values()}
        inline = Inline(text, [Span("", code=True)] * len(text), {len(text): cites}, marks)
        known = self._known(inline, 0)
        return known if known and known.text == text else self._new(inline, 0, len(text))

    def _known(self, inline: Inline, start: int) -> Statement | None:
        for known in sorted(self._starting_at(inline, start), key=lambda it: -len(it.text)):
            end = start + len(known.text)
            notes, mark = self._notes(inline, start, end), inline.marks.get(end)
            whole = notes or mark or end == len(inline.text) or _shows_its_end(known)
            if whole and known.mark == (mark.text if mark else "") and self._cites(known, notes):
                return replace(known, spans=inline.spans(start, end), citations=_numbers(notes))
        return None

    def _starting_at(self, inline: Inline, start: int) -> Iterator[Statement]:
        for opening in {inline.text[start : start + size + 1] for size in range(_OPENING)}:
            for known in self._by_opening.get(opening, ()):
                struck_alike = known.spans[0].struck == inline.styles[start].struck
                if struck_alike and inline.text.startswith(known.text, start):
                    yield known

    def _cites(self, known: Statement, notes: list[Footnote]) -> bool:
        # An altered footnote keeps its id but loses its evidence. A calculation has only code.
        intact = all(note.evidence or note.spans[-1].code for note in notes)
        return intact and {it.id for it in notes} == {self._ids[it] for it in known.citations}

    def _new(self, inline: Inline, start: int, end: int) -> Statement:
        numbers = _numbers(self._notes(inline, start, end))
        marks = (inline.marks[at] for at in range(start + 1, end + 1) if at in inline.marks)
        standing, mark = next(marks, Mark("unchecked", self._new_mark))
        return Statement(inline.spans(start, end), numbers, standing, mark)

    def _notes(self, inline: Inline, start: int, end: int) -> list[Footnote]:
        offsets = range(start + 1 if start else 0, end + 1)
        return [self._footnotes[cite] for at in offsets for cite in inline.cites.get(at, ())]


def _shows_its_end(statement: Statement) -> bool:
    return statement.spans[-1].struck or not statement.text[-1].isalnum()


def _sentence_ends(inline: Inline) -> list[int]:
    cited = (at for at in inline.cites if at and inline.text[at - 1] in _FULL_STOPS)
    found = (end for _, end in sentence_spans(inline.text))
    return sorted({*found, *cited, *inline.marks, len(inline.text)})


def _numbers(notes: list[Footnote]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(note.number for note in notes))
