"""A note's Markdown as a page, and against an earlier revision."""

import difflib
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from quoth.assistant import Assistant
from quoth.text.markup import parser, printable
from quoth.web.links import stored

_WIKI_LINK = re.compile(r"\[\[(?!#)([^\[\]|\n]{1,600})(?:\|([^\[\]\n]{0,300}))?]]")
_QUOTE = re.compile(r"“(.+)” — $")
_REPORT = re.compile(r"(?:\.\./)*reports/([^#]+?)(?:\.md)?(?:#.*)?")
_OPENING_CHARACTERS = 3000


def note_html(text: str) -> Markup:
    markdown = _markdown()
    definitions: dict[str, object] = {}
    tokens = markdown.parse(printable(Assistant.note_parts(text).content), definitions)
    for token in tokens:
        # The content security policy refuses the inline styles that align a table's columns.
        if alignment := token.attrs.pop("style", None):
            token.attrSet("class", str(alignment).removeprefix("text-align:"))
        for before, inner in pairwise([token, *(token.children or ())]):
            # A browser will not follow a link to a file, and its path is the server's own affair.
            if (url := str(inner.attrGet("href"))).lower().startswith("file:"):
                quoted = _QUOTE.search(before.content) if before is not token else None
                inner.attrSet("href", stored(url, quoted[1] if quoted else ""))
    return Markup(markdown.renderer.render(tokens, markdown.options, definitions))


def gist_of(text: str) -> str:
    """Return the note's opening as plain text, without the references that follow its findings."""
    return _gist(text[:_OPENING_CHARACTERS])


@lru_cache(maxsize=1000)
def _gist(opening: str) -> str:
    return " ".join(Assistant.note_parts(opening).findings) or note_html(opening).striptags()


def changed_lines(before: str, after: str) -> Iterator[tuple[str, str]]:
    """Yield each line that differs, and a few around it, with its sign: +, -, space or @."""
    lines = list(difflib.unified_diff(_lines(before), _lines(after), lineterm="", n=2))
    return ((line[0], line[1:]) for line in lines[3:])


def _lines(text: str) -> list[str]:
    """Every save changes the revision's number, which is no news."""
    return [line for line in text.splitlines() if not line.startswith("quoth-revision:")]


@cache
def _markdown() -> MarkdownIt:
    markdown = parser(files=True)
    markdown.inline.ruler.before("link", "wiki_link", _wiki_link)
    # The rules are compiled on first use, which two threads must not race to do.
    markdown.render("*ready*")
    return markdown


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        target = found[1].strip().removesuffix("\\")
        report = _REPORT.fullmatch(target)
        name = quote(report[1] if report else target, safe="")
        address = f"/reports/{name}" if report else f"/link?to={name}"
        state.push("link_open", "a", 1).attrSet("href", address)
        state.push("text", "", 0).content = found[2] or target
        state.push("link_close", "a", -1)
    state.pos = found.end()
    return True
