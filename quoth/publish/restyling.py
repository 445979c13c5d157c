"""A report with the citations of a CSL style, in the place of its own footnotes."""

import re
from dataclasses import replace

from quoth.document.blocks import Blocks, Heading, Paragraph, all_text, revised
from quoth.document.page import Document, Footnote
from quoth.document.sentence import Sentence, Span, from_spans, plain
from quoth.publish.citation_styles import Cited, Spans, in_style

_FULL_STOP = re.compile(r"[.:;。：；]?$")


def restyled(document: Document, style: str) -> Document:
    """A footnote that names no source, such as a calculation or the user's own, stays."""
    notes = {note.number: note for note in document.footnotes}
    groups = [
        [it for number in sentence.citations for it in _cited(notes[number])]
        for sentence in all_text(document.blocks)
    ]
    styled = in_style(style, list(filter(None, groups)), document.words)
    citations, is_cited = iter(styled.citations), map(bool, groups)
    footnotes: list[Footnote] = []

    def numbered(spans: Spans) -> int:
        footnotes.append(Footnote(len(footnotes) + 1, spans))
        return len(footnotes)

    def cite(sentence: Sentence) -> list[Sentence]:
        own = [notes[number].spans for number in sentence.citations if not notes[number].source]
        citation = next(citations) if next(is_cited) else ()
        is_code = all(span.code for span in sentence.spans)
        if citation and (styled.in_notes or is_code):
            own.insert(0, citation)
        elif citation:
            sentence = sentence.changed(styled=_within(sentence.spans, citation, styled.raised))
        return [sentence.changed(citations=tuple(map(numbered, own)))]

    blocks = revised(document.blocks, cite)
    entries = [Paragraph((from_spans(it, kind="wording"),), "small") for it in styled.references]
    listing: Blocks = (Heading(plain(document.words.references)), *entries) if entries else ()
    return replace(document, blocks=(*blocks, *listing), footnotes=tuple(footnotes))


def _cited(note: Footnote) -> list[Cited]:
    """A footnote for a whole source does not say which of its pages a sentence rests on."""
    pages = {it.evidence.passage.page for it in note.quotations}
    return [Cited(note.source, None if len(pages) > 1 else pages.pop())] if note.source else []


def _within(spans: Spans, citation: Spans, is_raised: bool) -> Spans:
    *before, last = spans
    words = last.text if last.code else _FULL_STOP.sub("", last.text, count=1)
    if is_raised:
        return (*spans, *citation)
    pieces = (replace(last, text=words), Span(" "), *citation, Span(last.text[len(words) :]))
    return (*before, *(each for each in pieces if each.text))
