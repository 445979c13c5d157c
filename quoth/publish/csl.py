"""Sources as CSL items, from which every list of references and every export of them is made."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from quoth.document.blocks import all_text
from quoth.document.page import Document
from quoth.labels import Labels
from quoth.publish.references import site_of
from quoth.records.documents import Imprint, Source
from quoth.text.markup import one_line, safe_url

Item = dict[str, Any]

_ARXIV = re.compile(r"(?:[/.]arxiv\.org/(?:abs|pdf|html)/|10\.48550/arxiv\.)([a-z./-]*\d[\d.]*\d)")
_PUBMED = re.compile(r"//pubmed\.ncbi\.nlm\.nih\.gov/(\d+)")
_KINDS_OF_FILE = {
    **dict.fromkeys((".csv", ".tsv", ".xlsx", ".xls", ".ods"), "dataset"),
    **dict.fromkeys((".pdf", ".docx", ".rtf"), "document"),
    ".epub": "book",
    ".eml": "personal_communication",
}
_PERSON = re.compile(
    r"(?P<given>(?:[^\W\d_][\w.’'-]* ){1,3}?)"
    r"(?P<family>(?:(?:van|von|de[nlr]?|d[aiu]|dos|l[ae]|te[nr]|bin|al) )*[^\W\d_][\w’'-]*)"
)
_BODY = re.compile(
    r"[&\d]|\b(?:and|of|for|the|inc|ltd|llc|plc|gmbh|corp|company|group|team|staff|news|press|bank"
    r"|office|agency|service|council|committee|commission|department|ministry|society|foundation"
    r"|consortium|collaboration|association|organi[sz]ation|administration|institutes?|university"
    r"|cent(?:er|re)s?|clinic|hospital|project|contributors)\b",
    re.IGNORECASE,
)


def to_csl_json(document: Document) -> str:
    return json.dumps(items_in(document), ensure_ascii=False, indent=2) + "\n"


def items_in(document: Document) -> list[Item]:
    """Return the cited sources, and then the links that the report's record does not know."""
    known = {safe_url(source.url, files=True) for source in document.sources}
    spans = [span for sentence in all_text(document.blocks) for span in sentence.spans]
    spans += (span for note in document.footnotes if not note.source for span in note.spans)
    links = {span.url: span.text for span in spans if span.url and span.url not in known}
    others = (
        {"type": "webpage", "title": one_line(title), "container-title": site_of(url), "URL": url}
        for url, title in links.items()
    )
    return with_ids([*(item_of(it, document.words) for it in document.sources), *others])


def item_of(source: Source, words: Labels) -> Item:
    """A file's address is left out, since it means nothing on another machine."""
    imprint, url, kind = source.imprint or Imprint(), safe_url(source.url), _kind(source)
    publisher = source.publisher or (site_of(url) if url and kind == "webpage" else "")
    is_part = kind in ("webpage", "article-journal") and not source.imprint
    arxiv, pubmed = _arxiv(source), _PUBMED.search(source.url)
    texts = {
        "type": kind,
        "title": source.title or site_of(source.url),
        "container-title": imprint.container or publisher * is_part,
        "publisher": imprint.issuer or ("arXiv" if kind == "article" and arxiv else ""),
        "volume": imprint.volume,
        "issue": imprint.issue,
        "page": imprint.pages,
        "number": f"arXiv:{arxiv}" if arxiv and kind == "article" else "",
        "DOI": source.doi or "",
        "ISBN": imprint.isbn,
        "ISSN": imprint.issn,
        "PMID": imprint.pmid or (pubmed[1] if pubmed else ""),
        "URL": url or "",
        "note": words.retracted.upper() * source.retracted,
    }
    if not (is_part or imprint.container):
        texts["publisher"] = texts["publisher"] or publisher
    item: Item = {name: one_line(text) for name, text in texts.items()}
    item["author"] = [name_of(one_line(author)) for author in source.authors]
    item["issued"] = _date(source.published or source.year)
    item["accessed"] = url and _date(source.retrieved.date())
    return {name: value for name, value in item.items() if value}


def with_ids(items: Iterable[Item]) -> list[Item]:
    """Give each item a distinct key, such as `smith2020tides`."""
    uses: Counter[str] = Counter()
    named = []
    for item in items:
        surnames = (it.get("family") or it["literal"] for it in item.get("author", ()))
        who = next(surnames, site_of(item.get("URL", "")).rpartition(".")[0])
        key = _key(*who.split()[-1:], year_of(item), *item["title"].split()[:1])
        uses[key] += 1
        named.append({"id": key if uses[key] == 1 else f"{key}-{uses[key]}", **item})
    return named


def name_of(written: str) -> dict[str, str]:
    """Tell the family name from the given ones. A body's name stays whole."""
    family, *rest = (part.strip() for part in written.split(","))
    if _BODY.search(written) or rest[1:]:
        return {"literal": written}
    if rest:
        return {"family": family, "given": rest[0]}
    if not (person := _PERSON.fullmatch(written)):
        return {"literal": written}
    given, family = person["given"].strip(), person["family"]
    if re.fullmatch("[A-Z]{1,3}", family):  # As medical journals write it: "Smith JA".
        return {"family": given, "given": " ".join(f"{letter}." for letter in family)}
    return {"family": family, "given": given}


def inverted(name: dict[str, str]) -> str:
    return name.get("literal") or f"{name['family']}, {name['given']}"


def date_parts(item: Item, field: str) -> list[int]:
    return list(item[field]["date-parts"][0]) if field in item else []


def year_of(item: Item) -> str:
    return "".join(map(str, date_parts(item, "issued")[:1]))


def _kind(source: Source) -> str:
    if source.imprint:
        return source.imprint.kind
    if _arxiv(source):
        return "article"  # CSL's name for a preprint.
    if source.period or source.slides:
        return "report" if source.period else "speech"
    if source.doi or _PUBMED.search(source.url):
        return "article-journal"
    suffix = PurePosixPath(urlsplit(source.url).path).suffix.lower()
    return _KINDS_OF_FILE.get(suffix, "webpage" if safe_url(source.url) else "document")


def _arxiv(source: Source) -> str:
    found = _ARXIV.search(f"{source.url} {source.doi}".lower())
    return found[1] if found else ""


def _date(when: date | int | None) -> Item | None:
    parts = [when.year, when.month, when.day] if isinstance(when, date) else [when]
    return {"date-parts": [parts]} if when else None


def _key(*words: str) -> str:
    letters = unicodedata.normalize("NFKD", "".join(words)).lower()
    return re.sub(r"[^a-z0-9]", "", letters)[:40] or "source"
