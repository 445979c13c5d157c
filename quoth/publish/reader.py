"""Reading a Markdown report: ours as written, ours as a user edited it, or another tool's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from quoth.document.blocks import Blocks, Heading, Paragraph, all_text, revised, sentences_of
from quoth.document.citing import citers
from quoth.document.claims import Claim, claims_of
from quoth.document.page import Document, Footnote, notice
from quoth.document.reader.blocks import BlockReader
from quoth.document.reader.footnotes import Footnotes, Spans, quotes_in, quotes_listed, url_in
from quoth.document.reader.inline import read_inline
from quoth.document.reader.sentences import SentenceReader
from quoth.document.reader.syntax import heads_references, parse
from quoth.document.report import Report
from quoth.document.sentence import Sentence, Span, text_of
from quoth.errors import UsageError
from quoth.files import read_text
from quoth.publish.compose import compose
from quoth.publish.markdown import SIGNATURE
from quoth.publish.record import record_beside
from quoth.publish.references import footnotes as footnotes_of
from quoth.text.language import language_of
from quoth.text.markup import one_line
from quoth.text.terms import words

MAX_MARKDOWN_BYTES = 2_000_000
_SUFFIXES = (".md", ".markdown", ".txt", "")
_LISTED = re.compile(r"\((\d{1,6})\) (?=“)")


@dataclass(frozen=True)
class Reference:
    """One passage that a footnote stands for, or else the footnote or link as a whole."""

    label: str
    url: str | None
    """None for a calculation, or for a footnote that is missing or has no link."""
    quotes: tuple[str, ...] = ()
    """As the file now has them, with single spaces."""
    id: str | None = None
    """The record's evidence or calculation, while the footnote still names its source."""


@dataclass(frozen=True)
class Reading:
    record: Report | None
    document: Document
    footnotes: dict[int, tuple[Reference, ...]]

    @property
    def body(self) -> Blocks:
        """The blocks, but for any list of references that another tool wrote."""
        kept, is_listing = [], False
        for block in self.document.blocks:
            if isinstance(block, Heading):
                is_listing = heads_references(text_of(block.line))
            is_ours = any(it.citations or not it.edited for it in sentences_of([block]))
            kept += [block] if is_ours or not is_listing else []
        return tuple(kept)

    @property
    def claims(self) -> list[Claim]:
        return [claim for claim in claims_of(self.body) if claim.form != "heading"]

    @property
    def references(self) -> tuple[Reference, ...]:
        """Every footnote and link that a sentence cites, once."""
        cited = (each for it in sentences_of(self.body) for each in self.references_of(it))
        return tuple(dict.fromkeys(cited))

    def references_of(self, sentence: Sentence) -> tuple[Reference, ...]:
        order = {name: at for at, name in enumerate((*sentence.evidence, None))}
        shown = [each for number in sentence.citations for each in self.footnotes[number]]
        shared = (each for note in self.footnotes.values() for each in note if each.id)
        own = sorted((it for it in shown or shared if it.id in order), key=lambda it: order[it.id])
        linked = {url_in([span]): span.text for span in sentence.spans if span.url}
        return (*own, *(Reference(text, url) for url, text in linked.items()))


def read_report(path: Path) -> Reading:
    """Read the Markdown at `path` in the light of the record beside it, if there is one."""
    if path.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"{path} is not Markdown. Name the report's .md file.")
    text = read_text(path, MAX_MARKDOWN_BYTES)
    if not text.strip():
        raise UsageError(f"{path} is empty. Name a Markdown report.")
    return read_markdown(text, record_beside(path), path.stem)


def read_document(path: Path) -> Document:
    return read_report(path).document


def read_markdown(text: str, record: Report | None = None, name: str = "") -> Reading:
    original = compose(record) if record else None
    frame = original or Document(name, language_of(text), None, (), ())
    tree = parse(text, ours=record is not None)
    # Earlier versions gave every passage a footnote of its own.
    earlier = footnotes_of(record, record.sentences, by_passage=True) if record else ()
    listed = _take_quotes(tree, frame.words.about)
    footnotes = Footnotes(_definitions(tree), (*frame.footnotes, *earlier), listed)
    sentences = SentenceReader(original, footnotes, frame.words)
    blocks = BlockReader(sentences, (*frame.blocks, *frame.about), frame.words).read(tree)
    if original:
        blocks = sentences.in_context(blocks)
    elif SIGNATURE in text:
        blocks = _each_citing(blocks)
    notes = sorted(footnotes.cited.values(), key=lambda note: note.number)
    document = _titled(_with_about(replace(frame, blocks=blocks, footnotes=tuple(notes))))
    document = replace(document, blocks=_without_sources(document.blocks))
    if original and _checked(document) != _checked(original):
        edited = notice(frame.words.edited, frame.words.edited_notice, frame.words)
        document = replace(document, blocks=(edited, *document.blocks))
    return Reading(record, document, _references(footnotes))


def _each_citing(blocks: Blocks) -> Blocks:
    """With no record to say what a sentence rests on, it takes the citations that serve it."""
    shown = (citer.citations if citer else () for citer in citers(blocks))
    return revised(blocks, lambda sentence: [sentence.changed(citations=next(shown))])


def _definitions(tree: SyntaxTreeNode) -> dict[str, tuple[Span, ...]]:
    nodes = (node for node in tree.walk() if node.type == "footnote_reference")
    return {node.meta["label"]: read_inline(node, links_cite=False).spans() for node in nodes}


def _take_quotes(tree: SyntaxTreeNode, heading: str) -> list[tuple[str, Spans]]:
    """Take the list of quotes out of the report's end, and return each with its label."""
    listed, nodes = [], tree.children
    headed = [
        at for at, it in enumerate(nodes) if it.tag == "h2" and read_inline(it).text == heading
    ]
    defining = [at for at, it in enumerate(nodes) if it.type == "footnote_reference"]
    for node in nodes[(headed or defining or [len(nodes)])[-1] :]:
        for item in list(node.children) if node.type == "bullet_list" else ():
            inline = read_inline(item, links_cite=False)
            if found := _LISTED.match(inline.text):
                listed.append((found[1], inline.spans(found.end())))
                node.children.remove(item)
    tree.children = [it for it in nodes if it.children or it.type != "bullet_list"]
    return listed


def _references(footnotes: Footnotes) -> dict[int, tuple[Reference, ...]]:
    return {
        note.number: tuple(_passages(cite.label, note, footnotes.unknown.get(cite.label, [])))
        for cite, note in footnotes.cited.items()
    }


def _passages(label: str, note: Footnote, unknown: list[Spans]) -> Iterator[Reference]:
    """A listed quote that the record lacks is held against the passage that it is most like."""
    url = note.source.url if note.source else url_in(note.spans)
    strays = [quote for spans in unknown for quote in quotes_listed(spans)]
    if not note.of_source:
        yield Reference(label, url, (*quotes_in(note.spans), *strays), next(iter(note.ids), None))
        return
    quotes = {it.evidence.id: list(map(one_line, it.quotes)) for it in note.quotations}
    for stray in strays:
        shared = {name: {*words(stray)} & {*words(" ".join(own))} for name, own in quotes.items()}
        quotes[max(shared, key=lambda name: len(shared[name]))].append(stray)
    yield from (Reference(label, url, tuple(own), name) for name, own in quotes.items())


def _without_sources(blocks: Blocks) -> Blocks:
    """Drop the heading over the footnotes, which each format sets in its own way."""
    match blocks:
        case (*before, Heading(line)) if heads_references(text_of(line)):
            return tuple(before)
    return blocks


def _titled(document: Document) -> Document:
    match document.blocks:
        case (Heading(line, 1), *rest):
            return replace(document, title=text_of(line), blocks=tuple(rest))
    return document


def _with_about(document: Document) -> Document:
    """Set apart what Quoth wrote about the report. Whatever the user added there stays text."""
    blocks, heading = document.blocks, document.words.about
    starts = (
        at
        for at, it in enumerate(blocks)
        if isinstance(it, Heading) and text_of(it.line) == heading
    )
    start = next(starts, len(blocks))
    about = [it for it in blocks[start + 1 :] if all(not s.standing for s in all_text([it]))]
    about = [it for it in about if not isinstance(it, Heading)]
    bylines = [it for it in blocks[:start] if isinstance(it, Paragraph) and it.role == "byline"]
    rest = (it for it in (*blocks[:start], *blocks[start + 1 :]) if it not in (*bylines, *about))
    return replace(document, blocks=tuple(rest), about=(*bylines, *about))


def _checked(document: Document) -> list[tuple[str, str | None]]:
    return sorted((it.shown, it.standing) for it in sentences_of(document.blocks))
