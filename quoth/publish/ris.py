"""The sources that a report cites, as RIS, which Zotero, EndNote and Mendeley import."""

import rispy

from quoth.document.page import Document
from quoth.publish.csl import Item, date_parts, inverted, items_in, year_of

_TYPES = {
    "article-journal": "JOUR",
    "article": "UNPB",
    "paper-conference": "CPAPER",
    "chapter": "CHAP",
    "book": "BOOK",
    "thesis": "THES",
    "report": "RPRT",
    "dataset": "DATA",
    "speech": "SLIDE",
    "personal_communication": "PCOMM",
    "webpage": "ELEC",
}


class _Writer(rispy.RisWriter):  # type: ignore[misc]
    def set_header(self, count: int) -> str:
        """A number above each entry is no part of the format."""
        return ""


def to_ris(document: Document) -> str:
    return str(_Writer().formats(list(map(_entry, items_in(document)))))


def _entry(item: Item) -> dict[str, object]:
    first_page, _, last_page = item.get("page", "").partition("-")
    notes = (item.get("note"), "PMID" in item and f"PMID: {item['PMID']}")
    fields = {
        "type_of_reference": _TYPES.get(item["type"], "GEN"),
        "id": item["id"],
        "title": item["title"],
        "authors": list(map(inverted, item.get("author", ()))),
        "secondary_title": item.get("container-title"),
        "publisher": item.get("publisher"),
        "year": year_of(item),
        "date": _date(item, "issued"),
        "volume": item.get("volume"),
        "number": item.get("issue"),
        "start_page": first_page,
        "end_page": last_page,
        "doi": item.get("DOI"),
        "issn": item.get("ISBN") or item.get("ISSN"),
        "accession_number": item.get("PMID") or item.get("number"),
        "urls": [item["URL"]] if "URL" in item else None,
        "access_date": _date(item, "accessed"),
        "notes": list(filter(None, notes)),
    }
    return {name: value for name, value in fields.items() if value}


def _date(item: Item, field: str) -> str:
    return "/".join(f"{part:02}" for part in date_parts(item, field))
