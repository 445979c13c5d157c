"""Addresses inside the app. A source opens as it was stored, at the words that were cited."""

from collections.abc import Iterable
from urllib.parse import quote, urlencode

from markupsafe import Markup

from quoth.document.page import Document, Quotation
from quoth.publish.html import Links, to_fragment
from quoth.records.documents import Passage
from quoth.records.notes import Hit
from quoth.text.markup import deep_link

_QUOTE_CHARACTERS = 600
"""Servers and proxies refuse long addresses."""


class _StoredLinks(Links):
    def to_quote(self, quotation: Quotation) -> str:
        return to_passage(quotation.evidence.passage, quotation.quoted)

    def to_source(self, url: str) -> str:
        """A browser will not follow a page's link to a file."""
        return stored(url) if url.lower().startswith("file:") else url


def article(document: Document) -> Markup:
    """Return a report or an answer, with citations that open their stored sources."""
    return Markup(to_fragment(document, _StoredLinks()))


def to_passage(passage: Passage, quoted: Iterable[tuple[int, int]] = ()) -> str:
    """`quoted` are the parts of the passage to mark. By default all of it is marked."""
    spans = [(passage.start + start, passage.start + end) for start, end in quoted]
    return to_source(passage.source.id, spans or [(passage.start, passage.end)])


def to_hit(hit: Hit) -> str:
    if hit.kind == "note":
        return deep_link(f"/notes/{quote(hit.id, safe='')}", hit.text)
    source, _, start = hit.id.partition(":")
    return to_source(source, [(int(start), int(start) + len(hit.text))])


def stored(url: str, quote: str = "") -> str:
    """For where only a source's address is known, and perhaps some of its words."""
    query = {"url": url, "quote": quote[:_QUOTE_CHARACTERS]} if quote else {"url": url}
    return f"/source?{urlencode(query, errors='replace')}"


def to_source(source: str, marks: Iterable[tuple[int, int]] = ()) -> str:
    """Return the address of the source with this id, open at the first of the marks."""
    listed = ",".join(f"{start}-{end}" for start, end in marks)
    return f"/sources/{quote(source, safe='')}" + (f"?marks={listed}#cited" if listed else "")
