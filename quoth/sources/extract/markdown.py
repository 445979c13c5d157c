"""Markdown, with its front matter and what Obsidian and GitHub add to it."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import EMPTY_BOX, TICKED_BOX, Extracted, Piece, compose, tidy
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.metadata import describe, people
from quoth.sources.extract.outline import all_of_page
from quoth.sources.extract.plain import text_of_file

MAX_LINES = 100_000
MAX_DEPTH = 100

_FRONT_MATTER = re.compile(r"(?s)\s*---[ \t]*\n(\s*\w[\w -]*:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)")
_FIELD = re.compile(r"^(\w+):[ \t]*(.*)$", re.MULTILINE)
_CODE_OR_COMMENT = re.compile(
    r"(^ *(```|~~~).*?(?:^ *\2|\Z)|`[^`\n]+`)|(?<![^\s.,])%%(?:(?!%%).)*%%",
    re.DOTALL | re.MULTILINE,
)
_WIKI_LINK = r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]"
_MARKUP = re.compile(rf"{_WIKI_LINK}|==(\w(?:[^=]*\S)?)==| \^[\w-]+$|^\[!\w+\][+-]? +(?=\S)")
_BOXES = {"[ ] ": f"{EMPTY_BOX} ", "[x] ": f"{TICKED_BOX} ", "[X] ": f"{TICKED_BOX} "}


def parse_markdown(raw: Raw) -> Extracted:
    text, fields = text_of_file(raw), {}
    if front := _FRONT_MATTER.match(text):
        text, fields = text[front.end() :], _fields(front[1])
    title, day, doi = (", ".join(fields.pop(name, [])) for name in ("title", "date", "doi"))
    listed = fields.pop("author", []) + fields.pop("authors", [])
    metadata = describe(title, people(listed[0]) if len(listed) == 1 else listed, day, doi)
    aliases = tuple(fields.get("aliases", fields.get("alias", [])))
    properties = [Piece("item", tidy(f"{n}: {', '.join(v)}"), 1) for n, v in fields.items() if v]
    # HTML inside Markdown is read as HTML, so that its comments and hidden text are dropped too.
    body = all_of_page(f"<body>{_as_html(text)}", raw.url)
    at = int(bool(body) and body[0].kind == "heading")
    pieces = [*body[:at], *properties, *body[at:]]
    return compose(pieces, metadata.model_copy(update={"aliases": aliases}))


def _fields(front: str) -> dict[str, list[str]]:
    """Every value stays as it was written: YAML would make 0555 a number and "no" false."""
    try:
        fields = yaml.load(front, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):  # Most often a colon in a title.
        fields = {name: value.strip("\"' ") for name, value in _FIELD.findall(front)}
    if not isinstance(fields, dict):
        return {}
    return {name.lower(): list(_values(value)) for name, value in fields.items()}


def _values(field: Any) -> Iterator[str]:
    for value in field if isinstance(field, list) else [field]:
        text = value.get("name") if isinstance(value, dict) else value
        if isinstance(text, str) and text:
            yield re.sub(_WIKI_LINK, r"\1", text[:1000])


def _as_html(markdown: str) -> str:
    if markdown.count("\n") > MAX_LINES:
        raise UnreadableError(f"It is over the limit of {MAX_LINES:,} lines of Markdown.")
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).enable(["table", "strikethrough"])
    tokens = parser.parse(_CODE_OR_COMMENT.sub(lambda found: found[1] or "", markdown))
    # At its limit, the parser drops the rest of the text without a word.
    if any(token.level >= MAX_DEPTH - 1 for token in tokens):
        raise UnreadableError(f"Its lists or quotes are nested over {MAX_DEPTH} deep.")
    for inline in tokens:
        for at, token in enumerate(inline.children or ()):
            if token.type == "text":
                text = _MARKUP.sub(lambda found: found[1] or found[2] or "", token.content)
                box = _BOXES.get(text[:4]) if not at else None
                token.content = box + text[4:] if box else text
    return str(parser.renderer.render(tokens, parser.options, {}))
