"""A report as it may leave the user's hands.

Of a private source it holds the name, and the quotes that the Markdown holds. Renderers never see
the rest, so no format can give it away.
"""

import re
from dataclasses import replace
from itertools import accumulate

from quoth.document.blocks import revised
from quoth.document.page import Document, Footnote, Quotation
from quoth.document.sentence import Ground, Sentence, Span
from quoth.files import path_of
from quoth.labels import Labels
from quoth.publish.references import heads_of, place_of, site_of
from quoth.records.documents import Evidence, Passage, Source, TableHeads
from quoth.retrieval.table_heads import unit_of
from quoth.text.markup import one_line, safe_url
from quoth.text.sentences import Bounds

_GAP = " … "
_FILE_URL = re.compile(r"file://\S*[^\s.,:;)]")


def shareable(document: Document) -> Document:
    names = {source: _named(source, document) for source in document.sources if source.private}
    quotations = (it for note in document.footnotes for it in note.quotations)
    public = {it.evidence.id for it in quotations if not it.source.private}

    private = {
        it.evidence.id: it
        for note in document.footnotes
        for it in note.quotations
        if it.source.private
    }

    def shared(sentence: Sentence) -> list[Sentence]:
        if not public.issuperset(sentence.evidence):
            # The checker explains itself in the source's words.
            sentence = sentence.changed(reason="", working=(), grounds=_moved(sentence, private))
        spans = _without_paths(sentence.spans, is_ours=not sentence.citations)
        return [sentence if spans == sentence.spans else sentence.changed(styled=spans)]

    return replace(
        document,
        blocks=revised(document.blocks, shared),
        about=revised(document.about, shared),
        footnotes=tuple(_footnote(note, names, document.words) for note in document.footnotes),
    )


def _named(source: Source, document: Document) -> Source:
    """Return the source with only those facts that its footnotes still give."""
    numbers = document.sources[source]
    spans = [span for note in document.footnotes if note.number in numbers for span in note.spans]
    said = "".join(span.text for span in spans)
    linked = (span.text for span in spans if span.url)
    title = source.title if one_line(source.title) in said else next(linked, "")
    return Source(
        id=source.id,
        url=safe_url(source.url) or site_of(source.url),
        title=title,
        retrieved=source.retrieved,
        published=source.published if str(source.published) in said else None,
        private=True,
        authors=source.authors if source.authors and source.authors[0] in said else (),
        year=source.year if str(source.year) in said else None,
        doi=source.doi if str(source.doi) in said else None,
        retracted=source.retracted,
    )


def _footnote(note: Footnote, names: dict[Source, Source], words: Labels) -> Footnote:
    note = replace(note, spans=_without_paths(note.spans, is_ours=not note.source))
    if not (note.source and (source := names.get(note.source))):
        return note
    [quotation], said = note.quotations, "".join(span.text for span in note.spans)
    whole, quotes = quotation.evidence.passage, quotation.quotes
    heads = whole.table if (text := heads_of(quotation)) and text in said else None
    passage = Passage(
        source=source,
        start=0,
        text=_GAP.join(quotes),
        headings=tuple(each for each in whole.headings if one_line(each) in said),
        page=whole.page,
        table=heads and TableHeads(columns=heads.columns, unit=unit_of(heads)),
        query=whole.query if whole.query and place_of(whole, words) in said else None,
    )
    quoted = tuple((at, at + end - start) for (start, end), at in _starts(quotation).items())
    evidence = Evidence(id=quotation.evidence.id, passage=passage)
    return replace(note, quotations=(Quotation(evidence, quoted),))


def _starts(quotation: Quotation) -> dict[Bounds, int]:
    """Return where each quote stands once the words between them are left out."""
    starts = accumulate((len(quote + _GAP) for quote in quotation.quotes), initial=0)
    return dict(zip(quotation.quoted, starts, strict=False))


def _moved(sentence: Sentence, private: dict[str, Quotation]) -> tuple[Ground, ...]:
    """Return its grounds, with those in a private passage pointing into what is left of it."""
    moved = (
        Ground(name, at + start - first, at + end - first)
        for name, start, end in sentence.grounds
        for (first, last), at in (_starts(private[name]) if name in private else {}).items()
        if first <= start and end <= last
    )
    return (*(each for each in sentence.grounds if each.evidence not in private), *moved)


def _without_paths(spans: tuple[Span, ...], *, is_ours: bool) -> tuple[Span, ...]:
    """Unlink files. An address that `is_ours`, and not a source's words, becomes a name."""
    files = [url for span in spans if is_ours for url in _FILE_URL.findall(span.text)]

    def shortened(text: str) -> str:
        for url in files:
            text = text.replace(url, site_of(url)).replace(str(path_of(url)), site_of(url))
        return text

    return tuple(
        replace(span, text=shortened(span.text), url=None if _is_file(span.url) else span.url)
        for span in spans
    )


def _is_file(url: str | None) -> bool:
    return bool(url and url.lower().startswith("file:"))
