"""A file's footnotes, each traced back to the record if it still says what the record does."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from quoth.document.excerpts import locate
from quoth.document.page import QUOTE_END, QUOTE_GAP, Footnote
from quoth.document.reader.inline import Cite
from quoth.document.sentence import Span
from quoth.text.markup import safe_url


class Footnotes:
    """Numbers the footnotes as they are cited. One whose label is a number keeps it."""

    def __init__(self, defined: Mapping[str, tuple[Span, ...]], originals: Sequence[Footnote]):
        self.cited: dict[Cite, Footnote] = {}
        self._defined = defined
        self._highest = max((int(label) for label in defined if _is_number(label)), default=0)
        self._originals: dict[str | None, list[Footnote]] = {}
        for note in originals:
            self._originals.setdefault(url_in(note.spans), []).append(note)

    def __getitem__(self, cite: Cite) -> Footnote:
        if cite not in self.cited:
            self.cited[cite] = self._read(cite)
        return self.cited[cite]

    def _read(self, cite: Cite) -> Footnote:
        spans = None if cite.url else self._defined.get(cite.label)
        if spans and _is_number(cite.label):
            return self._traced(Footnote(int(cite.label), spans))
        self._highest += 1
        undefined = Span(cite.label if cite.url else f"[^{cite.label}]", url=cite.url)
        return self._traced(Footnote(self._highest, spans or (undefined,)))

    def _traced(self, note: Footnote) -> Footnote:
        same_source = self._originals.get(url_in(note.spans), [])
        namesakes = [it for it in same_source if it.number == note.number]
        for original in (*namesakes, *same_source):
            if _text(original.spans) == _text(note.spans):
                return replace(original, number=note.number)
            if quoted := _located(quotes_in(note.spans), original):
                return replace(note, id=original.id, evidence=original.evidence, quoted=quoted)
        # Its quote was changed. The id tells `verify` which stored source to hold it against.
        altered = (it.id for it in namesakes if it.evidence)
        return replace(note, id=next(altered, None))


def url_in(spans: Iterable[Span]) -> str | None:
    urls = (safe_url(span.url, files=True) for span in spans if span.url)
    return next((url.partition("#:~:")[0] for url in urls if url), None)


def quotes_in(spans: Iterable[Span]) -> tuple[str, ...]:
    """Return the quotes of a footnote in our form. Elsewhere, quotation marks may hold a title."""
    opening, end, _ = _text(takewhile(lambda span: not span.url, spans)).rpartition(QUOTE_END)
    return tuple(opening[1:].split(QUOTE_GAP)) if end and opening.startswith("“") else ()


def _located(quotes: Iterable[str], original: Footnote) -> tuple[tuple[int, int], ...]:
    passage = original.evidence.passage.text if original.evidence else ""
    found: list[tuple[int, int]] = []
    for quote in quotes:
        span = locate(quote, passage, found[-1][1] if found else 0)
        if span is None:
            return ()
        found.append(span)
    return tuple(found)


def _is_number(label: str) -> bool:
    return label.isascii() and label.isdigit() and len(label) < 7 and label[0] != "0"


def _text(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)
