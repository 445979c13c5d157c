"""The top of a report's Markdown, as the user left it: its title, and its first words."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from quoth.text import markup

OPENING_BYTES = 6000
_GIST_CHARACTERS = 300
# The title is the first thing in the file, after any front matter and comments.
_ABOVE = r"(?:---\r?\n.*?\n---\r?\n)?(?:\s|<!--.*?-->)*+"
_TOP = re.compile(rf"(?P<above>{_ABOVE})(?:# +(?P<title>[^\r\n]*))?", re.DOTALL)
_LABEL = re.compile(r"\*\*[^*]{1,40}[:：]\*\*")


def title_of(text: str) -> str:
    return _plain(_parser().parseInline(_top(text)["title"] or "")[0])


def sort_key(text: str) -> str:
    """Stands for the title where a thousand are compared, and parsing them would show."""
    return " ".join(re.findall(r"[^\W_]+", (_top(text)["title"] or "").casefold()))


def gist_of(text: str) -> str:
    return " ".join(paragraphs_of(text))[:_GIST_CHARACTERS]


def paragraphs_of(text: str) -> Iterator[str]:
    """Yield the report's own prose. Notices and changes, which open with a label, are not."""
    for before, token in pairwise(_parser().parse(text)):
        if before.type == "paragraph_open" and not _LABEL.match(token.content):
            yield _plain(token)


def retitled(text: str, title: str) -> str:
    top = _top(text)
    gap = "\n\n" if top["title"] is None else ""
    return f"{top['above']}# {markup.escape(title)}{gap}{text[top.end() :]}"


def _top(text: str) -> re.Match[str]:
    found = _TOP.match(text)
    assert found  # All of it is optional.
    return found


def _plain(inline: Token) -> str:
    pieces = (
        " " if each.type.endswith("break") else each.content for each in inline.children or ()
    )
    return markup.one_line(markup.FOOTNOTE.sub("", "".join(pieces)))


@cache
def _parser() -> MarkdownIt:
    parser = markup.parser(files=True).use(front_matter_plugin).disable("footnote_tail")
    # The rules are compiled on first use, which two threads must not race to do.
    parser.render("*ready*")
    return parser
