"""A model's Markdown, read like any report once its citations are spelt in one way."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from unicodedata import category

from quoth.document.blocks import (
    Aside,
    Block,
    Blocks,
    Code,
    Heading,
    Listing,
    Paragraph,
    Table,
    all_text,
    revised,
)
from quoth.document.claims import is_lead_in
from quoth.document.page import Footnote
from quoth.document.reader.blocks import BlockReader
from quoth.document.reader.footnotes import Footnotes
from quoth.document.reader.inline import Cite
from quoth.document.reader.sentences import SentenceReader
from quoth.document.reader.syntax import heads_references, parse
from quoth.document.sentence import Sentence, Span, Verdict, from_spans, text_of
from quoth.errors import UsageError
from quoth.labels import labels
from quoth.text.language import language_of
from quoth.text.markup import sound_bold

MAX_CHARACTERS = 100_000
BACKGROUND = "B"
"""What a writer cites for something that it knows, and no passage holds."""

_IDS = r"[EeCc]\d{1,6}(?: ?[-–,;，、；] ?[EeCc]?\d{1,6}){0,30}"
_CITATION = re.compile(
    rf"`[^`]*`|(?P<mark>(?:(?<=\])[,，、])? ?"
    rf"(?:[\[【［]{{1,2}}\^?(?:{_IDS}|{BACKGROUND})[\]】］]{{1,2}}"
    rf"|[(（](?=E){_IDS}[)）]|(?<![a-zA-Z0-9_)])\[\^?\d{{1,3}}\]))(?:\(http[^()\s]*\))?"
)
_CITING_CELL = re.compile(r"(?<=[^\s|]) {0,80}\| ?((?:\[\^\w+\]){1,30}) {0,80}\|")
"""It holds only citations, which belong to the cell before it."""
_BOLD_STEP = re.compile(r"^\*\*(\d{1,2})[.)](?:\*\* | (?=(\S)))", re.MULTILINE)
"""Its number is the list's, and no figure or sentence of its own."""
_OPENING_CHARACTERS = 300
"""The language is told from these, so that it does not change while a draft streams."""
_LONGEST_RANGE = 10
_WORDS_IN_A_TITLE = 5


class _Cited(Footnotes):
    def _read(self, cite: Cite) -> Footnote:
        return Footnote(0, (), () if cite.url else (cite.label,))


def parse_draft(markdown: str) -> Blocks:
    """Return the draft's blocks. Of its markup, only code and bold survive."""
    text = markdown[:MAX_CHARACTERS].replace("<br>", " ")
    text = _BOLD_STEP.sub(lambda step: f"{step[1]}. {'**' * bool(step[2])}", text)
    text = _CITATION.sub(partial(_as_footnotes, cites_square="[E" in text), text)
    text = sound_bold(_CITING_CELL.sub(r"\1 | |", text))
    words = labels(language_of(text[:_OPENING_CHARACTERS]))
    try:
        tree = parse(text, ours=True)
    except UsageError:
        return ()
    blocks = BlockReader(SentenceReader(None, _Cited({}, ()), words), (), words).read(tree)
    return revised(_body(_code_in_steps(blocks)), _drafted)


def _as_footnotes(found: re.Match[str], *, cites_square: bool) -> str:
    """Where a writer cites in square brackets, (E85) is a name."""
    if not (mark := found["mark"]) or (cites_square and mark.endswith((")", "）"))):
        return found.group()
    ranges = re.findall(r"([EC]?)(\d+)(?: ?[-–] ?[EC]?(\d+))?", mark.upper())
    ids = [
        f"{letter or 'E'}{number}"
        for letter, first, last in ranges
        for number in range(int(first), min(int(last or first), int(first) + _LONGEST_RANGE) + 1)
    ]
    return "".join(f"[^{name}]" for name in ids or [BACKGROUND])


def _code_in_steps(blocks: Blocks) -> Blocks:
    """Writers seldom indent the code that a list's last item leads in to."""
    kept: list[Block] = []
    for block in blocks:
        match kept[-1:], block:
            case [Listing((*earlier, (*rest, Paragraph(line) as last))) as steps], Code() if (
                is_lead_in(text_of(line))
            ):
                kept[-1] = replace(steps, items=(*earlier, (*rest, last, block)))
            case _:
                kept.append(block)
    return tuple(kept)


def _body(blocks: Blocks) -> Iterator[Block]:
    """Code writes the references, and decides what is set apart."""
    for at, block in enumerate(blocks):
        if isinstance(block, Paragraph) and not block.line:
            continue
        if isinstance(block, Paragraph) and at + 1 < len(blocks) and _is_title(block):
            block = Heading((from_spans([Span(text_of(block.line))], kind="wording"),), 3)
        match block:
            case Heading(line) if heads_references(text_of(line)) and _only_list(blocks[at + 1 :]):
                return
            case Aside(inner, "quote") if not any(it.evidence for it in all_text(inner)):
                yield Aside(tuple(_body(inner)))  # Words to send or say, and no source's.
            case Aside(inner):
                yield from _body(inner)
            case Listing(items):
                yield replace(block, items=tuple(tuple(_body(item)) for item in items))
            case Table(header, rows) if header[1:] and rows and not any(row[-1] for row in rows):
                # The last column held only citations.
                yield Table(header[:-1], tuple(row[:-1] for row in rows), block.chart)
            case _:
                yield block


def _only_list(blocks: Blocks) -> bool:
    """Whether what follows lists sources. "References" may also be the subject of a section."""
    said = (each for it in blocks if isinstance(it, Paragraph) for each in it.line)
    has_prose = any(each.evidence and each.text.endswith((".", "。")) for each in said)
    return not has_prose and not any(isinstance(it, Heading | Table | Code) for it in blocks)


def _is_title(paragraph: Paragraph) -> bool:
    """Models often write a heading as a few bold words on a line of their own."""
    only, text = paragraph.line[0], text_of(paragraph.line)
    is_bold = len(paragraph.line) == 1 and all(span.strong for span in only.spans)
    is_short = len(text.split()) <= _WORDS_IN_A_TITLE and not text.endswith((".", ":", "。", "："))
    return is_bold and is_short and not only.evidence


def _drafted(sentence: Sentence) -> list[Sentence]:
    if not any(it.isalnum() or category(it) == "So" for it in sentence.text):  # A tick says yes.
        return []
    fields: dict[str, object] = {
        "kind": "wording" if sentence.kind == "wording" else "claim",
        "evidence": tuple(name for name in sentence.evidence if name != BACKGROUND),
        "nature": "background" if BACKGROUND in sentence.evidence else "stated",
        "verdict": Verdict.UNCONFIRMED,
    }
    if sentence.text == sentence.shown and sentence.spans[0].code:  # A block of code.
        return [Sentence.model_validate({"text": sentence.text, **fields})]
    return [from_spans(_bold_and_code(sentence.spans), **fields)]


def _bold_and_code(spans: tuple[Span, ...]) -> list[Span]:
    kept: list[Span] = []
    for span in spans:
        text = span.text if span.code else span.text.replace("**", "")
        if kept and (kept[-1].code, kept[-1].strong) == (span.code, span.strong):
            text = kept.pop().text + text
        kept += [Span(text, code=span.code, strong=span.strong)] if text else []
    return kept
