"""Where a work appeared, from the tags that publishers put in a page for Google Scholar."""

from collections.abc import Mapping, Sequence

from quoth.records.documents import Imprint, WorkKind

_LONGEST = 200
# The tag that shows each kind, and the part of the imprint that it names.
_KINDS: dict[str, tuple[WorkKind, str]] = {
    "citation_conference_title": ("paper-conference", "container"),
    "citation_journal_title": ("article-journal", "container"),
    "citation_inbook_title": ("chapter", "container"),
    "citation_dissertation_institution": ("thesis", "issuer"),
    "citation_technical_report_institution": ("report", "issuer"),
    "citation_isbn": ("book", "isbn"),
}


def imprint_of(declared: Mapping[str, Sequence[str]]) -> Imprint | None:
    def first(name: str) -> str:
        return "".join(declared.get(name, ())[:1])[:_LONGEST]

    if not (tag := next(filter(first, _KINDS), None)):
        return None
    kind, part = _KINDS[tag]
    parts = {it: first(f"citation_{it}") for it in ("volume", "issue", "isbn", "issn", "pmid")}
    parts["pages"] = page_range(first("citation_firstpage"), first("citation_lastpage"))
    parts["issuer"] = first("citation_publisher")
    return Imprint(kind=kind, **parts | {part: first(tag)})


def page_range(first: str | None, last: str | None) -> str:
    return "-".join(dict.fromkeys(filter(None, (first, last))))
