"""What a page declares about itself. Its body is never consulted: that cites other works too."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from datetime import date

from selectolax.lexbor import LexborNode

from quoth.sources.extract.document import Metadata, tidy
from quoth.sources.extract.imprint import imprint_of

MAX_AUTHORS = 50
_NOBODY = ("anonymous", "unknown", "administrator", "admin", "user")
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)[-/](\d\d?))?")
_DOI = re.compile(r"10\.\d{4,9}/[^\s\"<>]{1,200}")
_RETRACTED = re.compile(r"\[?(?:RETRACTED|WITHDRAWN)\b|(?i:retracted(?: article)?:)")
_PUBLISHER_NAMES = ("citation_journal_title", "og:site_name", "dc.publisher", "publisher")
_MAX_NAME = 100
_DATE_NAMES = (
    "citation_publication_date",
    "citation_date",
    "article:published_time",
    "datepublished",
    "dcterms.issued",
    "dc.date",
    "date",
)


def page_metadata(root: LexborNode) -> Metadata:
    declared = _declared(root)
    title = "".join(element.text() for element in root.css("head title")[:1])

    def first(*names: str) -> list[str]:
        return next((declared[name] for name in names if declared[name]), [])

    return describe(
        title=next(iter(first("citation_title")), title or "".join(first("og:title")[:1])),
        authors=first("citation_author", "dc.creator", "author"),
        published="".join(first(*_DATE_NAMES)[:1]),
        doi=" ".join(first("citation_doi", "prism.doi", "dc.identifier")),
        publisher="".join(first(*_PUBLISHER_NAMES)[:1]),
    ).model_copy(update={"imprint": imprint_of(declared)})


def describe(
    title: str, authors: list[str], published: str = "", doi: str = "", publisher: str = ""
) -> Metadata:
    """Return metadata from fields as publishers write them. What is malformed is left out."""
    year, day = _when(published)
    found = _DOI.search(doi)
    names = dict.fromkeys(tidy(name)[:200] for name in authors if "://" not in name)
    return Metadata(
        title=tidy(title),
        authors=tuple(filter(None, names))[:MAX_AUTHORS],
        publisher=tidy(publisher)[:_MAX_NAME],
        published=day,
        year=year,
        doi=found.group().rstrip(".,;") if found else None,
        retracted=bool(_RETRACTED.match(tidy(title))),
    )


def people(names: str) -> list[str]:
    """Split a list of authors. A comma parts two names only if each is of several words."""
    parts = [part for part in re.split(r";|,? (?:and|&) ", names) if part.strip()]
    if len(parts) == 2 and ";" not in names and not all(" " in part.strip() for part in parts):
        return [names]  # One body, such as "Food and Agriculture Council".
    found = []
    for part in parts:
        pieces = [piece.strip() for piece in part.split(",")]
        whole = all(
            " " in piece and not piece.islower() and piece[:1].isupper() for piece in pieces
        )
        found += pieces if whole and (";" not in names) else [part.strip()]
    return [name for name in found if name.lower() not in _NOBODY]


def _when(text: str) -> tuple[int | None, date | None]:
    found = _DATE.match(text.strip())
    if not found or not 1000 <= int(found[1]) <= date.today().year + 1:
        return None, None
    with suppress(TypeError, ValueError):  # Only a year, or no such day.
        return int(found[1]), date(*map(int, found.groups()))
    return int(found[1]), None


def _declared(root: LexborNode) -> defaultdict[str, list[str]]:
    declared = defaultdict[str, list[str]](list)
    for tag in root.css("meta[content]"):
        # An itemprop in the body may describe a cited work or a comment.
        name = tag.attrs.sget("name") or tag.attrs.sget("property")
        if content := tidy(tag.attrs.sget("content")):
            declared[name.lower()].append(content)
    for script in root.css('script[type="application/ld+json"]'):
        declared["datepublished"] += _linked_dates(script.text())
    return declared


def _linked_dates(text: str) -> list[str]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return []
    things = data.get("@graph", [data]) if isinstance(data, dict) else data
    if not isinstance(things, list):
        return []
    dates = (thing.get("datePublished") for thing in things if isinstance(thing, dict))
    return [value for value in dates if isinstance(value, str)]
