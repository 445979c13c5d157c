"""The sources that a report cites, as BibTeX."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from quoth.document.blocks import all_text
from quoth.document.page import Document
from quoth.publish.references import site_of
from quoth.records.documents import Source
from quoth.text.markup import one_line, safe_url

_ESCAPES = str.maketrans(
    {
        **{letter: f"\\{letter}" for letter in "#$%&_"},
        # BibTeX counts braces even when they are escaped.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
    }
)

Fields = dict[str, str]


def to_bibtex(document: Document) -> str:
    uses: Counter[str] = Counter()
    entries = []
    for key, fields in _entries(document):
        uses[key] += 1
        distinct = key if uses[key] == 1 else f"{key}-{uses[key]}"
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        entries.append(f"@misc{{{distinct},\n{lines}}}\n")
    return "\n".join(entries)


def _entries(document: Document) -> Iterator[tuple[str, Fields]]:
    for source in document.sources:
        fields = _fields(source, document.words.retracted)
        surnames = [name for author in source.authors[:1] for name in _surname(author)]
        who = surnames or [site_of(source.url).rpartition(".")[0]]
        yield _key(*who, fields["year"], *source.title.split()[:1]), fields
    for url, title in _other_links(document).items():
        yield _key(site_of(url).rpartition(".")[0]), {"title": _title(title), "url": url}


def _fields(source: Source, retracted: str) -> Fields:
    return {
        "title": _title(source.title or source.url),
        "author": " and ".join(map(_author, source.authors)),
        "year": str(source.published.year if source.published else source.year or ""),
        "doi": quote(one_line(source.doi or ""), safe="/():;"),
        "url": safe_url(source.url, files=True) or "",
        "urldate": str(source.retrieved.date()),
        "note": retracted.upper() if source.retracted else "",
    }


def _other_links(document: Document) -> dict[str, str]:
    """Return the links that the record does not know: the user's own, or another tool's."""
    spans = [span for sentence in all_text(document.blocks) for span in sentence.spans]
    spans += (span for note in document.footnotes if not note.source for span in note.spans)
    known = {safe_url(source.url, files=True) for source in document.sources}
    return {span.url: span.text for span in spans if span.url and span.url not in known}


def _title(text: str) -> str:
    # The extra braces keep its capitals.
    return f"{{{one_line(text).translate(_ESCAPES)}}}"


def _author(name: str) -> str:
    text = one_line(name).translate(_ESCAPES)
    is_one_name = " and " not in text.lower() and text.count(",") < 2
    return text if is_one_name else f"{{{text}}}"


def _surname(author: str) -> list[str]:
    return author.partition(",")[0].split()[-1:]


def _key(*words: str) -> str:
    letters = unicodedata.normalize("NFKD", "".join(words)).lower()
    return re.sub(r"[^a-z0-9]", "", letters)[:40] or "source"
