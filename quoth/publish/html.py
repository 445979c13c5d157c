"""A report as one self-contained page, or as a fragment for the web app."""

import base64
import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from quoth.document.blocks import all_text
from quoth.document.excerpts import excerpts
from quoth.document.page import Document, Footnote
from quoth.document.sentence import Sentence, Standing, text_of
from quoth.labels import Labels
from quoth.publish import references
from quoth.text.markup import printable

STATIC = Path(__file__).with_name("static")
"""Holds report.css and report.js, which a page that shows `to_fragment` must load."""
_RIGHT_TO_LEFT = frozenset({"ar", "fa", "he", "ur"})


def to_html(document: Document) -> str:
    style = "".join(_static(name) for name in ("page.css", "report.css"))
    script = _static("report.js")
    policy = (
        f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return _render("page.html", document, style=style, script=script, policy=policy)


def to_fragment(document: Document) -> str:
    """Return the report as one <article>, with no inline style or script."""
    return _render("report.html", document)


def _render(template: str, document: Document, **more: Any) -> str:
    standings = [it.standing for it in all_text(document.blocks) if it.standing]
    return (
        _templates()
        .get_template(template)
        .render(
            document=document,
            words=document.words,
            direction="rtl" if document.language in _RIGHT_TO_LEFT else "ltr",
            notes={note.number: note for note in document.footnotes},
            standings=sorted(set(standings), key=get_args(Standing).index),
            **more,
        )
    )


def _in_context(note: Footnote) -> Iterator[tuple[str, bool]]:
    """Yield the footnote's whole passage in pieces, each with whether it is quoted."""
    text, at = note.evidence.passage.text if note.evidence else "", 0
    for start, end in note.quoted:
        yield from ((text[at:start], False), (text[start:end], True))
        at = end
    yield text[at:], False


def _focus(note: Footnote, sentence: Sentence | None) -> dict[str, str | None]:
    """Return the attributes that narrow a shared footnote to the words behind one sentence."""
    if not (note.evidence and sentence):
        return {}
    text = note.evidence.passage.text
    quoted = excerpts(note.evidence, [sentence])
    if quoted == note.quoted:
        return {}
    offsets = (len(printable(text[:at])) for span in quoted for at in span)
    link = references.link_to_quote(replace(note, quoted=quoted))
    return {"data-quoted": " ".join(map(str, offsets)), "data-link": link}


def _explained(sentence: Sentence, words: Labels) -> str:
    """Return how the sentence fared, and why."""
    if sentence.kind == "quote" and sentence.standing == "supported":
        return words.verbatim.capitalize()
    is_named = sentence.nature in ("reasoned", "advice", "example") and not sentence.needs_mark
    name: str = getattr(words, sentence.nature if is_named else str(sentence.standing))
    why = "; ".join(sentence.working) or ("" if is_named else sentence.reason)
    return name.capitalize() + (f"{words.colon} {why}" if why else "")


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        references=references, in_context=_in_context, focus=_focus, explained=_explained
    )
    environment.filters.update(printable=printable, text_of=text_of)
    return environment


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
