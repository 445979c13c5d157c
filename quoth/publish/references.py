"""Footnotes, and the words that describe a source."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from urllib.parse import quote, unquote

from babel.dates import format_timedelta

from quoth.document.excerpts import excerpts
from quoth.document.page import QUOTE_END, QUOTE_GAP, Footnote
from quoth.document.report import Calculation, Report
from quoth.document.sentence import Sentence, Span
from quoth.labels import Labels, labels
from quoth.records.documents import Evidence, Passage, Source
from quoth.text.markup import deep_link, one_line, safe_url

DOT = " · "
_MOST_AUTHORS = 3


def footnotes(report: Report, sentences: Iterable[Sentence]) -> dict[str, Footnote]:
    """Return a footnote for each id that `sentences` cite, numbered in order of first use."""
    evidence = {item.id: item for item in report.evidence}
    calculations = {item.id: item for item in report.calculations}
    citing: dict[str, list[Sentence]] = {}
    for sentence in sentences:
        for cited in sentence.evidence:
            if cited in evidence or cited in calculations:
                citing.setdefault(cited, []).append(sentence)
    notes, described = {}, set()
    for number, (cited, claims) in enumerate(citing.items(), 1):
        if item := evidence.get(cited):
            is_first = item.passage.source not in described
            described.add(item.passage.source)
            notes[cited] = _quotation(number, item, claims, report, is_first=is_first)
        else:
            notes[cited] = _working(number, calculations[cited], labels(report.language))
    return notes


def describe(source: Source, words: Labels, created: datetime | None) -> list[Span]:
    """Return what follows a source's title: who, when, and how old the copy is."""
    return [span for fact in _facts(source, words, created) for span in (Span(DOT), fact)]


def title_of(source: Source) -> Span:
    text = one_line(source.title) or one_line(source.url)
    return Span(text, url=safe_url(source.url, files=True))


def site_of(url: str) -> str:
    """Return the host of a page, or the name of a file."""
    address = url.partition("://")[2] or url
    if url.startswith("file:"):
        return one_line(unquote(address.rpartition("/")[2]))
    return one_line(address.partition("/")[0].rpartition("@")[2].removeprefix("www."))


def place_of(passage: Passage, words: Labels) -> str:
    """Return the period that the source covers, the nearest heading, and the page or cells."""
    source = passage.source
    headings = [one_line(text) for text in passage.headings if text not in source.title]
    page = (words.slide if source.slides else words.page).format(page=passage.page)
    places = (source.period, *headings[-1:], passage.page and page, passage.cells)
    return DOT.join(one_line(str(it)) for it in (*places, passage.ocr and words.by_ocr) if it)


def link_to_quote(note: Footnote) -> str | None:
    """Return the address that opens the footnote's source at its quote."""
    url = note.evidence and safe_url(note.evidence.passage.source.url, files=True)
    if not (note.evidence and url):
        return None
    passage = note.evidence.passage
    return deep_link(url, passage.text[slice(*note.quoted[0])], passage.page)


def linked_to_quote(note: Footnote) -> list[Span]:
    """Return the footnote with its source's title leading to the quote, not just to the page."""
    title = note.evidence and title_of(note.evidence.passage.source)
    return [replace(it, url=link_to_quote(note)) if it == title else it for it in note.spans]


def _quotation(
    number: int, evidence: Evidence, claims: list[Sentence], report: Report, *, is_first: bool
) -> Footnote:
    """A source is described once, but every quote from it says if it was retracted."""
    passage, words = evidence.passage, labels(report.language)
    quoted = excerpts(evidence, claims)
    quotes = QUOTE_GAP.join(one_line(passage.text[start:end]) for start, end in quoted)
    place, is_described = place_of(passage, words), is_first or passage.source.retracted
    spans = (
        Span(f"“{quotes}{QUOTE_END}"),
        title_of(passage.source),
        *([Span(DOT + place)] if place else []),
        *(describe(passage.source, words, report.created) if is_described else []),
    )
    return Footnote(number, spans, evidence.id, evidence, quoted)


def _working(number: int, calculation: Calculation, words: Labels) -> Footnote:
    working = one_line(f"{calculation.expression} = {calculation.result}")
    label = f"{words.calculation.capitalize()}{words.colon} "
    return Footnote(number, (Span(label), Span(working, code=True)), calculation.id)


def _facts(source: Source, words: Labels, created: datetime | None) -> Iterator[Span]:
    if source.retracted:
        yield Span(words.retracted.upper(), strong=True)
    if source.authors:
        more = " et al." if len(source.authors) > _MOST_AUTHORS else ""
        yield Span(one_line(", ".join(source.authors[:_MOST_AUTHORS])) + more)
    elif source.publisher not in source.title:
        yield Span(one_line(source.publisher))
    if published := source.published or source.year:
        yield Span(words.published.format(date=published))
    if source.doi:
        doi = one_line(source.doi)
        yield Span(f"doi:{doi}", url=f"https://doi.org/{quote(doi)}")
    yield Span(words.retrieved.format(date=source.retrieved.date()))
    if created and source.retrieved < created:
        # With this threshold, twelve days stay twelve days rather than two weeks.
        age = format_timedelta(created - source.retrieved, "minute", 2, locale=words.language)
        yield Span(words.reused.format(age=one_line(age)))
