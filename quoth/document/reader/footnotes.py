"""A file's footnotes, each traced back to the record if it still says what the record does."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from quoth.document.excerpts import locate
from quoth.document.page import QUOTE_END, QUOTE_GAP, Footnote, Quotation
from quoth.document.reader.inline import Cite
from quoth.document.sentence import Span
from quoth.text.markup import safe_url

Spans = tuple[Span, ...]


class Footnotes:
    """Numbers the footnotes as they are cited. One whose label is a number keeps it."""

    def __init__(
        self,
        defined: Mapping[str, Spans],
        originals: Sequence[Footnote],
        listed: Iterable[tuple[str, Spans]] = (),
    ):
        """`listed` are the quotes at the end of the file, each with its footnote's label."""
        self.cited: dict[Cite, Footnote] = {}
        self.unknown: dict[str, list[Spans]] = {}
        """The listed quotes that the record does not have, by label."""
        self._defined = defined
        self._highest = max((int(label) for label in defined if _is_number(label)), default=0)
        self._originals: dict[str | None, list[Footnote]] = {}
        for note in originals:
            self._originals.setdefault(url_in(note.spans), []).append(note)
        self._listed: dict[str | None, list[Spans]] = {}
        for label, spans in listed:
            # An editor that renumbers footnotes leaves the list as it was.
            named = self._originals.get(url_in(defined.get(label, ())), [])
            if owner := next((it for it in (*named, *originals) if _lists(it, spans)), None):
                self._listed.setdefault(url_in(owner.spans), []).append(spans)
            else:
                self.unknown.setdefault(label, []).append(spans)

    def __getitem__(self, cite: Cite) -> Footnote:
        if cite not in self.cited:
            self.cited[cite] = self._read(cite)
        return self.cited[cite]

    def _read(self, cite: Cite) -> Footnote:
        spans = None if cite.url else self._defined.get(cite.label)
        if spans and _is_number(cite.label):
            number = int(cite.label)
        else:
            number = self._highest = self._highest + 1
        if not spans:
            undefined = Span(cite.label if cite.url else f"[^{cite.label}]", url=cite.url)
            return Footnote(number, (undefined,))
        note = self._traced(Footnote(number, spans))
        return note if note.ids else replace(note, listed=tuple(self.unknown.get(cite.label, ())))

    def _traced(self, note: Footnote) -> Footnote:
        url, quotes = url_in(note.spans), quotes_in(note.spans)
        originals = self._originals.get(url, [])
        if not quotes and (whole := next((it for it in originals if it.of_source), None)):
            is_same = _text(whole.spans) == _text(note.spans)
            spans, listed = (whole if is_same else note).spans, tuple(self._listed.pop(url, ()))
            return replace(whole, number=note.number, spans=spans, listed=listed)
        same_source = [it for it in originals if not it.of_source]
        namesakes = [it for it in same_source if it.number == note.number]
        for original in (*namesakes, *same_source):
            if _text(original.spans) == _text(note.spans):
                return replace(original, number=note.number)
            if found := _located(quotes, original):
                return replace(note, ids=original.ids, quotations=(found,))
        # Its quote was changed. The id tells `verify` which stored source to hold it against.
        altered = (it.ids for it in namesakes if it.quotations)
        return replace(note, ids=next(altered, ()))


def url_in(spans: Iterable[Span]) -> str | None:
    urls = (safe_url(span.url, files=True) for span in spans if span.url)
    return next((url.partition("#:~:")[0] for url in urls if url), None)


def quotes_in(spans: Iterable[Span]) -> tuple[str, ...]:
    """Return the quotes of a footnote in our form. Elsewhere, quotation marks may hold a title."""
    opening, end, _ = _text(takewhile(lambda span: not span.url, spans)).rpartition(QUOTE_END)
    return tuple(opening[1:].split(QUOTE_GAP)) if end and opening.startswith("“") else ()


def quotes_listed(spans: Spans) -> tuple[str, ...]:
    """Return the quotes of one entry in the list at the end, which may give no place."""
    return quotes_in([Span(_text(spans) + QUOTE_END[1:])])


def _lists(note: Footnote, spans: Spans) -> bool:
    is_same = _text(spans) in map(_text, note.listed)
    return note.of_source and (is_same or bool(_located(quotes_listed(spans), note)))


def _located(quotes: Sequence[str], original: Footnote) -> Quotation | None:
    """Return the first of the footnote's passages that has all the quotes, in their order."""
    for quotation in original.quotations if quotes else ():
        found: list[tuple[int, int]] = []
        for quote in quotes:
            span = locate(quote, quotation.evidence.passage.text, found[-1][1] if found else 0)
            found += [span] if span else []
        if len(found) == len(quotes):
            return replace(quotation, quoted=tuple(found))
    return None


def _is_number(label: str) -> bool:
    return label.isascii() and label.isdigit() and len(label) < 7 and label[0] != "0"


def _text(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)
