"""The sources that a report cites, as BibTeX."""

from urllib.parse import quote

from quoth.document.page import Document
from quoth.publish.csl import Item, date_parts, inverted, items_in, year_of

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
# The entry's type, and its fields for what the work is in and for who issued it.
_TYPES = {
    "article-journal": ("article", "journal", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "book": ("book", "series", "publisher"),
    "thesis": ("phdthesis", "series", "school"),
    "report": ("techreport", "series", "institution"),
}


def to_bibtex(document: Document) -> str:
    return "\n".join(map(_entry, items_in(document)))


def _entry(item: Item) -> str:
    def text(name: str) -> str:
        return str(item.get(name, "")).translate(_ESCAPES)

    kind, container, issuer = _TYPES.get(item["type"], ("misc", "howpublished", "publisher"))
    arxiv = text("number").removeprefix("arXiv:")
    fields = {
        "title": f"{{{text('title')}}}",  # The extra braces keep its capitals.
        "author": " and ".join(map(_author, item.get("author", ()))),
        container: text("container-title"),
        issuer: text("publisher"),
        "year": year_of(item),
        "volume": text("volume"),
        "number": text("issue"),
        "pages": text("page").replace("-", "--"),
        "doi": quote(item.get("DOI", ""), safe="/():;"),
        **{name.lower(): text(name) for name in ("ISBN", "ISSN", "PMID")},
        "eprint": arxiv,
        "archiveprefix": arxiv and "arXiv",
        "url": item.get("URL", ""),
        "urldate": "-".join(f"{part:02}" for part in date_parts(item, "accessed")),
        "note": text("note"),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{item['id']},\n{lines}}}\n"


def _author(name: dict[str, str]) -> str:
    text = inverted(name).translate(_ESCAPES)
    return f"{{{text}}}" if "literal" in name else text
