"""A report as one self-contained page, or as a fragment for the web app."""

import base64
import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from quoth.document.blocks import all_text
from quoth.document.citing import citers
from quoth.document.excerpts import excerpts
from quoth.document.page import Document, Footnote, Quotation
from quoth.document.sentence import Sentence, Standing, text_of
from quoth.labels import Labels
from quoth.publish import references
from quoth.publish.charts import Chart, chart_of
from quoth.retrieval.table_heads import unit_of
from quoth.text.markup import printable

STATIC = Path(__file__).with_name("static")
"""Holds report.css and report.js, which a page that shows `to_fragment` must load."""
_IN_THE_DARK = b"@media (prefers-color-scheme: dark) {svg {filter: invert(.95) hue-rotate(180deg)}}"
_RIGHT_TO_LEFT = frozenset({"ar", "fa", "he", "ur"})


class Links:
    """Where a page leads for its sources. An export has only their own addresses."""

    def to_quote(self, quotation: Quotation) -> str | None:
        return references.link_to_quote(quotation)

    def to_source(self, url: str) -> str:
        return url


def to_html(document: Document) -> str:
    style = "".join(_static(name) for name in ("page.css", "report.css"))
    script = _static("report.js")
    policy = (
        f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return _render("page.html", document, Links(), style=style, script=script, policy=policy)


def to_fragment(document: Document, links: Links | None = None) -> str:
    """Return the report as one <article>, with no inline style or script."""
    return _render("report.html", document, links or Links())


def _render(template: str, document: Document, links: Links, **more: Any) -> str:
    standings = [it.standing for it in all_text(document.blocks) if it.standing]
    runs: dict[int, list[Sentence]] = {}
    for sentence, citer in zip(all_text(document.blocks), citers(document.blocks), strict=True):
        runs.setdefault(id(citer), []).append(sentence)
    shared = (run for run in runs.values() if len(run) > 1)
    run_numbers = {id(it): number for number, run in enumerate(shared) for it in run if it.evidence}
    return (
        _templates()
        .get_template(template)
        .render(
            document=document,
            links=links,
            words=document.words,
            direction="rtl" if document.language in _RIGHT_TO_LEFT else "ltr",
            notes={note.number: note for note in document.footnotes},
            run_of=lambda citer: runs.get(id(citer), [citer]),
            run_number=lambda sentence: run_numbers.get(id(sentence)),
            standings=sorted(set(standings), key=get_args(Standing).index),
            **more,
        )
    )


def _in_context(quotation: Quotation) -> Iterator[tuple[str, bool]]:
    """Yield the whole passage in pieces, each with whether it is quoted."""
    text, at = quotation.evidence.passage.text, 0
    for start, end in quotation.quoted:
        yield from ((text[at:start], False), (text[start:end], True))
        at = end
    yield text[at:], False


def _focus(note: Footnote, run: list[Sentence], links: Links) -> dict[str, str]:
    """Return the attribute that narrows a footnote to the words behind the sentences of `run`."""
    passages = []
    for at, quotation in enumerate(note.quotations):
        item = quotation.evidence
        if claims := [it for it in run if item.id in it.evidence]:
            own = replace(quotation, quoted=excerpts(item, claims))
            cuts = [len(printable(item.passage.text[:end])) for span in own.quoted for end in span]
            passages.append(
                {"at": at, "cuts": cuts, "rows": list(own.rows), "link": links.to_quote(own)}
            )
    return {"data-passages": json.dumps(passages)} if passages else {}


def _card(run: list[Sentence], words: Labels) -> dict[str, str | None]:
    """Return the attributes that tell a card how its sentences fared, and to show all premises."""
    is_reasoned = any(it.nature == "reasoned" for it in run)
    several = [
        printable(_explained(it if it.working or it.needs_mark else it.changed(reason=""), words))
        for it in run
        if it.evidence
    ]
    said = "\n".join(dict.fromkeys(several)) if len(run) > 1 else None
    return {"data-verdict": said, "data-premises": "" if is_reasoned else None}


def _explained(sentence: Sentence, words: Labels) -> str:
    """Return how the sentence fared, and why."""
    if sentence.kind == "quote" and sentence.standing == "supported":
        return words.verbatim.capitalize()
    is_named = sentence.nature in ("reasoned", "advice", "example") and not sentence.needs_mark
    name: str = getattr(words, sentence.nature if is_named else str(sentence.standing))
    why = "; ".join(sentence.working) or ("" if is_named else sentence.reason)
    return name.capitalize() + (f"{words.colon} {why}" if why else "")


def _picture(chart: Chart) -> str:
    """Return the chart's address. It follows the page's theme by a style of its own."""
    svg = chart.picture("svg").replace(b"</style>", _IN_THE_DARK + b"</style>", 1)
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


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
        references=references,
        in_context=_in_context,
        focus=_focus,
        unit_of=unit_of,
        card=_card,
        explained=_explained,
        chart_of=chart_of,
        picture=_picture,
    )
    environment.filters.update(printable=printable, text_of=text_of)
    return environment


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
