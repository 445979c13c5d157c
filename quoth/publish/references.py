"""Footnotes, and the words that describe a source."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from urllib.parse import quote, unquote

from babel.dates import format_timedelta
from babel.numbers import format_decimal

from quoth.document.excerpts import excerpts
from quoth.document.page import QUOTE_END, QUOTE_GAP, Footnote, Quotation, latest
from quoth.document.report import Calculation, Report
from quoth.document.sentence import Sentence, Span
from quoth.labels import Labels, labels
from quoth.records.documents import Passage, Source
from quoth.retrieval.table_heads import unit_of
from quoth.text.markup import deep_link, one_line, safe_url

DOT = " · "
_MOST_AUTHORS = 3
_MOST_HEADINGS = 3
_LONGEST_HEADING = 40
_LONGEST_HEADS = 500


def footnotes(
    report: Report, sentences: Iterable[Sentence], *, by_passage: bool = False
) -> list[Footnote]:
    """Return the footnotes that `sentences` need, numbered in order of first use.

    There is one for each source that anyone can open, or for each of its numbered pages. Any
    other passage has its own.
    """
    evidence = {item.id: item for item in report.evidence}
    calculations = {item.id: item for item in report.calculations}
    citing: dict[str, list[Sentence]] = {}
    for sentence in sentences:
        for cited in sentence.evidence:
            citing.setdefault(cited, []).append(sentence)
    groups: dict[str, list[Quotation]] = {}
    for cited, claims in citing.items():
        if item := evidence.get(cited):
            source = item.passage.source
            is_prose = not by_passage and not report.columns
            is_open = is_prose and not source.private and safe_url(source.url)
            own = groups.setdefault(_address(item.passage) if is_open else cited, [])
            own.append(Quotation(item, excerpts(item, claims)))
        elif cited in calculations:
            groups[cited] = []
    # What quote mode has shown is not quoted again.
    quoted = (cited for cited, own in citing.items() if all(it.kind == "quote" for it in own))
    shown = set() if report.model else set(quoted)
    notes, described = [], set()
    for number, (key, own) in enumerate(groups.items(), 1):
        if key in calculations:
            notes.append(_working(number, calculations[key], labels(report.language)))
        elif key in evidence:
            notes.append(_of_passage(number, own[0], report, is_first=latest(own) not in described))
        else:
            notes.append(
                _of_source(number, own, report, shown, is_first=latest(own) not in described)
            )
        described.update([latest(own)] if own else [])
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
    places = [source.period, _heading_of(passage), _page(passage, words), passage.cells]
    if query := passage.query:
        asked = words.query.format(rows=format_decimal(query.rows, locale=words.language))
        places += (f"{asked}{words.colon} {query.sql}", " ".join(query.remarks))
    return DOT.join(one_line(str(it)) for it in (*places, passage.ocr and words.by_ocr) if it)


def heads_of(quotation: Quotation) -> str:
    """Return what a quoted row's figures mean nothing without: the unit, and the columns' heads."""
    passage = quotation.evidence.passage
    if not (passage.table and quotation.rows) or passage.query:
        return ""
    heads = " | ".join(filter(None, passage.table.columns))
    said = (unit_of(passage.table), heads)
    return one_line(" ".join(said)) if len(heads) <= _LONGEST_HEADS else ""


def link_to_quote(quotation: Quotation) -> str | None:
    """Return the address that opens the source at the quote."""
    url = safe_url(quotation.source.url, files=True)
    return url and deep_link(url, quotation.quotes[0], quotation.evidence.passage.page)


def linked_to_quote(note: Footnote) -> list[Span]:
    """Return the footnote with its source's title leading to its quote, if it has one."""
    if note.of_source or not note.source:
        return list(note.spans)
    title, url = title_of(note.source), link_to_quote(note.quotations[0])
    return [replace(it, url=url) if it == title else it for it in note.spans]


def _of_passage(number: int, quotation: Quotation, report: Report, *, is_first: bool) -> Footnote:
    """A source is described once, but every quote from it says if it was retracted."""
    source, words = quotation.source, labels(report.language)
    place = DOT.join(
        filter(None, (place_of(quotation.evidence.passage, words), heads_of(quotation)))
    )
    spans = (
        Span(_quoted(quotation) + QUOTE_END),
        title_of(source),
        *([Span(DOT + place)] if place else []),
        *(describe(source, words, report.created) if is_first or source.retracted else []),
    )
    return Footnote(number, spans, (quotation.evidence.id,), (quotation,))


def _of_source(
    number: int, quotations: list[Quotation], report: Report, shown: set[str], *, is_first: bool
) -> Footnote:
    quotations = sorted(quotations, key=_reading_order)
    source, words = latest(quotations), labels(report.language)
    passages = [it.evidence.passage for it in quotations]
    # Two years' filings may have one title, so each footnote says which this is.
    period = "" if source.period in source.title else one_line(source.period)
    places = DOT.join(filter(None, (period, _page(passages[0], words) or _headings(passages))))
    spans = (
        replace(title_of(source), url=safe_url(_address(passages[0]))),
        *([Span(DOT + places)] if places else []),
        *(describe(source, words, report.created) if is_first or source.retracted else []),
    )
    listed = (
        (Span(_quoted(it) + (QUOTE_END + place if place else "”")),)
        for it in quotations
        if it.evidence.id not in shown
        for place in [place_of(it.evidence.passage, words)]
    )
    ids = tuple(it.evidence.id for it in quotations)
    return Footnote(number, spans, ids, tuple(quotations), True, tuple(dict.fromkeys(listed)))


def _reading_order(quotation: Quotation) -> tuple[int, int]:
    return quotation.evidence.passage.page or 0, quotation.evidence.passage.start


def _quoted(quotation: Quotation) -> str:
    return "“" + QUOTE_GAP.join(map(one_line, quotation.quotes))


def _address(passage: Passage) -> str:
    return deep_link(passage.source.url, page=passage.page)


def _page(passage: Passage, words: Labels) -> str:
    form = words.slide if passage.source.slides else words.page
    return form.format(page=passage.page) if passage.page else ""


def _headings(passages: Sequence[Passage]) -> str:
    """A long list would point nowhere. The quotes at the report's end have their own places."""
    nearest = list(dict.fromkeys(filter(None, map(_heading_of, passages))))
    is_short = len(nearest) <= _MOST_HEADINGS and all(len(it) <= _LONGEST_HEADING for it in nearest)
    return "; ".join(nearest) if is_short else ""


def _heading_of(passage: Passage) -> str:
    own = (text for text in reversed(passage.headings) if text not in passage.source.title)
    return one_line(next(own, ""))


def _working(number: int, calculation: Calculation, words: Labels) -> Footnote:
    working = one_line(f"{calculation.expression} = {calculation.result}")
    label = f"{words.calculation.capitalize()}{words.colon} "
    return Footnote(number, (Span(label), Span(working, code=True)), (calculation.id,))


def _facts(source: Source, words: Labels, created: datetime | None) -> Iterator[Span]:
    if source.retracted:
        yield Span(words.retracted.upper(), strong=True)
    if source.authors:
        more = " et al." if len(source.authors) > _MOST_AUTHORS else ""
        yield Span(one_line(", ".join(source.authors[:_MOST_AUTHORS])) + more)
    elif source.publisher not in source.title:
        yield Span(one_line(source.publisher))
    is_periods = source.period_end and source.year == source.period_end.year
    if published := source.published or (not is_periods and source.year):
        yield Span(words.published.format(date=published))
    if source.doi:
        doi = one_line(source.doi)
        yield Span(f"doi:{doi}", url=f"https://doi.org/{quote(doi)}")
    yield Span(words.retrieved.format(date=source.retrieved.date()))
    if created and source.retrieved < created:
        # With this threshold, twelve days stay twelve days rather than two weeks.
        age = format_timedelta(created - source.retrieved, "minute", 2, locale=words.language)
        yield Span(words.reused.format(age=one_line(age)))
