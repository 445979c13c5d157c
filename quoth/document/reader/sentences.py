"""Cutting text into sentences, and telling those of the record from those that someone wrote."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from quoth.document.blocks import Blocks, all_text, revised
from quoth.document.citing import citers
from quoth.document.claims import Claim, claims_of
from quoth.document.page import Document, Footnote, label
from quoth.document.reader.footnotes import Footnotes
from quoth.document.reader.inline import Inline, Mark
from quoth.document.sentence import Line, Sentence, Span, Standing, Verdict, from_spans
from quoth.labels import Labels
from quoth.text.sentences import sentence_spans

_OPENING = 24
_FULL_STOPS = ".!?。！？”"
_AS_MARKED: dict[Standing, dict[str, object]] = {
    "unchecked": {"verdict": None},
    "unconfirmed": {"verdict": Verdict.UNCONFIRMED},
    "judgement": {"kind": "judgement"},
    "background": {"nature": "background"},
}


class SentenceReader:
    """A sentence keeps its verdict only while its words, citations and mark are all unchanged."""

    def __init__(self, original: Document | None, footnotes: Footnotes, words: Labels):
        self._footnotes = footnotes
        self._language = words.language
        self._new_mark = words.unchecked if original else ""
        self._ids = {note.number: note.ids for note in original.footnotes} if original else {}
        self._by_opening: dict[str, list[Sentence]] = {}
        originals = list(all_text((*original.blocks, *original.about) if original else ()))
        self._citable = {name for ids in self._ids.values() for name in ids}
        self._namesakes: dict[str, list[Claim]] = {}
        self._uses: Counter[int] = Counter()
        for claim in claims_of(original.blocks if original else ()):
            if claim.form != "heading":
                self._namesakes.setdefault(claim.sentence.shown, []).append(claim)
        labels = (label(text, words) for text in (words.judgement, words.changed))
        for known in dict.fromkeys([*labels, *originals]):
            self._by_opening.setdefault(known.shown[:_OPENING], []).append(known)

    def split(self, inline: Inline) -> Line:
        ends, line, start = _sentence_ends(inline, self._language), [], 0
        while start < len(inline.text):
            sentence = self._known(inline, start) or self._new(
                inline, start, ends[bisect_right(ends, start)]
            )
            line.append(sentence)
            start += len(sentence.shown)
            start += inline.text.startswith(" ", start)
        return tuple(line)

    def heading(self, inline: Inline) -> Line:
        """Read a heading, which is a claim only if it cites."""
        if inline.cites:
            return self.split(inline)
        return (from_spans(inline.spans(), kind="wording"),) if inline.text else ()

    def code(self, text: str, below: Inline) -> Sentence:
        """Read a code block, whose citations and mark stand on the line `below` it."""
        cites = [cite for cites in below.cites.values() for cite in cites]
        marks = {len(text): mark for mark in below.marks.values()}
        inline = Inline(text, [Span("", code=True)] * len(text), {len(text): cites}, marks)
        known = self._known(inline, 0)
        if known and known.shown == text:
            return known
        return self._new(inline, 0, len(text)).changed(text=text, styled=inline.spans())

    def in_context(self, blocks: Blocks) -> Blocks:
        """Settle what only the whole text shows: who cites for a sentence, and which twin it is."""
        notes = {note.number: note for note in self._footnotes.cited.values()}
        settled = (
            self._settled(claim, [notes[number] for number in citer.citations] if citer else [])
            for claim, citer in zip(claims_of(blocks), citers(blocks), strict=True)
        )
        return revised(blocks, lambda _: [next(settled)])

    def _settled(self, claim: Claim, notes: list[Footnote]) -> Sentence:
        sentence = claim.sentence
        if sentence.kind == "wording":
            return sentence
        if sentence.edited:
            return sentence.changed(evidence=_ids_of(notes))

        def fits(known: Sentence) -> bool:
            shown = _ids_of(filter(_is_intact, notes))
            is_cited = self._citable.intersection(known.evidence).issubset(shown)
            own = notes if sentence.citations else []
            return known.mark == sentence.mark and is_cited and self._cites(known, own)

        twins = [it for it in self._namesakes.get(sentence.shown, ()) if fits(it.sentence)]
        if not twins:
            fields = {"evidence": _ids_of(notes), "mark": self._new_mark, "edited": True}
            return from_spans(sentence.spans, citations=sentence.citations, verdict=None, **fields)
        twin = min(twins, key=lambda it: (it.statement != claim.statement, self._uses[id(it)]))
        self._uses[id(twin)] += 1
        return twin.sentence.changed(styled=sentence.styled, citations=sentence.citations)

    def _known(self, inline: Inline, start: int) -> Sentence | None:
        for known in sorted(self._starting_at(inline, start), key=lambda it: -len(it.shown)):
            end = start + len(known.shown)
            notes, mark = self._notes(inline, start, end), inline.marks.get(end)
            whole = notes or mark or end == len(inline.text) or _shows_its_end(known)
            if whole and known.mark == (mark.text if mark else "") and self._cites(known, notes):
                return known.changed(styled=inline.spans(start, end), citations=_numbers(notes))
        return None

    def _starting_at(self, inline: Inline, start: int) -> Iterator[Sentence]:
        for opening in {inline.text[start : start + size + 1] for size in range(_OPENING)}:
            for known in self._by_opening.get(opening, ()):
                struck_alike = known.spans[0].struck == inline.styles[start].struck
                if struck_alike and inline.text.startswith(known.shown, start):
                    yield known

    def _cites(self, known: Sentence, notes: list[Footnote]) -> bool:
        """Whether it shows the citations that Quoth gave it, or else just its own."""
        as_written = {it.ids for it in notes} == {self._ids[it] for it in known.citations}
        own = {*known.evidence}
        are_own = own.issubset(_ids_of(notes)) and all(own.intersection(it.ids) for it in notes)
        return all(map(_is_intact, notes)) and (as_written or are_own)

    def _new(self, inline: Inline, start: int, end: int) -> Sentence:
        notes = self._notes(inline, start, end)
        marks = (inline.marks[at] for at in range(start + 1, end + 1) if at in inline.marks)
        standing, mark = next(marks, Mark("unchecked", self._new_mark))
        evidence = _ids_of(notes)
        fields = {"evidence": evidence, "citations": _numbers(notes), "mark": mark, "edited": True}
        return from_spans(inline.spans(start, end), **fields, **_AS_MARKED[standing])

    def _notes(self, inline: Inline, start: int, end: int) -> list[Footnote]:
        offsets = range(start + 1 if start else 0, end + 1)
        return [self._footnotes[cite] for at in offsets for cite in inline.cites.get(at, ())]


def _ids_of(notes: Iterable[Footnote]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for note in notes for name in note.ids))


def _is_intact(note: Footnote) -> bool:
    """An altered footnote keeps its id but loses its quotation. A calculation has only code."""
    return bool(note.quotations) or note.spans[-1].code


def _shows_its_end(sentence: Sentence) -> bool:
    return sentence.spans[-1].struck or not sentence.shown[-1].isalnum()


def _sentence_ends(inline: Inline, language: str) -> list[int]:
    """Code ends no sentence. A citation at a full stop does, even after "etc."."""
    runs = groupby(zip(inline.styles, inline.text, strict=True), key=lambda pair: pair[0].code)
    text = "".join("X" if code else letter for code, run in runs for _, letter in run)
    after_stop = (at for at in inline.cites if at and text[at - 1] in _FULL_STOPS)
    # A closing quotation mark in mid-sentence is no full stop.
    cited = (at for at in after_stop if text[at - 1] != "”" or text[at - 2] in _FULL_STOPS)
    before_stop = (at + 1 for at in inline.cites if text[at : at + 2] in (". ", "? ", "! "))
    ends = (end for _, end in sentence_spans(text, language))
    # A full stop with a letter straight after it is inside a name, such as os.PathLike.
    found = (at for at in ends if not (text[at - 1] == "." and text[at : at + 1].isalpha()))
    return sorted({*found, *cited, *before_stop, *inline.marks, len(text)})


def _numbers(notes: list[Footnote]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(note.number for note in notes))
