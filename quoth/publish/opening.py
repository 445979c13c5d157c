"""The top of a report's Markdown, as the user left it: its title, and its first words."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from quoth.text import markup
from quoth.text.terms import terms

OPENING_BYTES = 6000
_GIST_CHARACTERS = 300
# The title is the first thing in the file, after any front matter and comments.
_ABOVE = r"(?:---\r?\n.*?\n---\r?\n)?(?:\s|<!--.*?-->)*+"
_TOP = re.compile(rf"(?P<above>{_ABOVE})(?:# +(?P<title>[^\r\n]*))?", re.DOTALL)
# A notice or a change opens with its label, and a quote's source with a dash.
_ASIDE = re.compile(r"\*\*[^*]{1,40}[:：]\*\*|— ")


def title_of(text: str) -> str:
    return _plain(_parser().parseInline(_top(text)["title"] or "")[0])


def sort_key(text: str) -> str:
    """Stands for the title where a thousand are compared, and parsing them would show."""
    return " ".join(re.findall(r"[^\W_]+", (_top(text)["title"] or "").casefold()))


def gist_of(text: str) -> str:
    """Return the first prose, up to the next heading."""
    _, first = next(groupby(_prose(_body(text)), key=lambda found: found[0]), (0, ()))
    return " ".join(paragraph for _, paragraph in first)[:_GIST_CHARACTERS]


def best_paragraph(text: str, query: str) -> str:
    """Return the paragraph, item or row that has most of the query. Only it is parsed."""
    stems, body = set(terms(query)), _body(text)
    lines = (line.lstrip("> -") for line in body.splitlines() if not line.startswith("#"))
    best = max(
        filter(None, lines), key=lambda it: sum(map(it.casefold().__contains__, stems)), default=""
    )
    return _plain(_parser().parseInline(best.strip("| "))[0])


def retitled(text: str, title: str) -> str:
    top = _top(text)
    gap = "\n\n" if top["title"] is None else ""
    return f"{top['above']}# {markup.escape(title)}{gap}{text[top.end() :]}"


def _top(text: str) -> re.Match[str]:
    found = _TOP.match(text)
    assert found  # All of it is optional.
    return found


def _body(text: str) -> str:
    """Return what stands between the title and the footnotes."""
    return text[_top(text).end() :].partition("\n[^")[0]


def _prose(text: str) -> Iterator[tuple[int, str]]:
    """Yield each paragraph as plain text, with the number of headings above it."""
    headings = 0
    for before, token in pairwise(_parser().parse(text)):
        headings += before.type == "heading_open"
        if before.type == "paragraph_open" and not _ASIDE.match(token.content):
            yield headings, _plain(token)


def _plain(inline: Token) -> str:
    pieces = (
        " " if each.type.endswith("break") else each.content for each in inline.children or ()
    )
    return markup.one_line(markup.FOOTNOTE.sub("", "".join(pieces)))


@cache
def _parser() -> MarkdownIt:
    parser = markup.parser(files=True).disable("footnote_tail")
    # The rules are compiled on first use, which two threads must not race to do.
    parser.render("*ready*")
    return parser
