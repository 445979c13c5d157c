"""A report as Markdown that reads well as plain text, on GitHub and in Obsidian."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from quoth.document.blocks import Aside, Code
from quoth.document.markdown import MarkdownWriter
from quoth.document.page import CODE_CITATION, Document
from quoth.document.sentence import Sentence, Span
from quoth.text import markup

SIGNATURE = "<!-- Written by Quoth -->"
"""Marks a copy of a report, wherever it is put, so that it is never read as a source."""


def to_markdown(document: Document) -> str:
    writer = MarkdownWriter(lambda it: spans_as_markdown(it.spans) + _tail(it), _code, charts=True)
    parts = [f"# {markup.escape(document.title)}", writer.blocks(document.blocks)]
    if document.footnotes:
        parts.append(f"## {document.words.sources}")
        parts += (
            f"[^{note.number}]: {spans_as_markdown(note.spans)}" for note in document.footnotes
        )
    if closing := writer.blocks(document.closing):
        has_notice = any(isinstance(block, Aside) for block in document.about)
        parts.append(f"## {document.words.about}")
        parts += [closing] if has_notice else ["<details>", closing, "</details>"]
    return "\n\n".join([*parts, SIGNATURE]) + "\n"


def _code(code: Code) -> str:
    tail = _tail(code.sentence).strip()
    fenced = markup.fence(code.sentence.shown, code.language)
    return f"{fenced}\n\n{CODE_CITATION} {tail}" if tail else fenced


def _tail(sentence: Sentence) -> str:
    citations = "".join(f"[^{number}]" for number in sentence.citations)
    return citations + (f" *({sentence.mark})*" if sentence.mark else "")


def spans_as_markdown(spans: Iterable[Span]) -> str:
    runs = groupby(spans, key=lambda span: replace(span, text="", code=False))
    styled = (_styled(style, run, is_first=not at) for at, (style, run) in enumerate(runs))
    return markup.sound_bold("".join(styled))


def _styled(style: Span, run: Iterable[Span], *, is_first: bool) -> str:
    pieces = (markup.TextPiece(it.text, it.code) for it in run)
    text = markup.join(pieces, opens_line=is_first, prose=True)
    around = "~~" * style.struck + "**" * style.strong + "*" * style.emphasis
    text = f"{around}{text}{around[::-1]}"
    return f"[{text}]({style.url})" if style.url else text
