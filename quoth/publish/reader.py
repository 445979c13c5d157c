"""Reading a Markdown report: ours as written, ours as a user edited it, or another tool's."""

from dataclasses import dataclass, replace
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from quoth.document.blocks import Blocks, Heading, Paragraph, all_text, sentences_of
from quoth.document.claims import Claim, claims_of
from quoth.document.page import Document, notice
from quoth.document.reader.blocks import BlockReader
from quoth.document.reader.footnotes import Footnotes, quotes_in, url_in
from quoth.document.reader.inline import read_inline
from quoth.document.reader.sentences import SentenceReader
from quoth.document.reader.syntax import heads_references, parse
from quoth.document.report import Report
from quoth.document.sentence import Sentence, Span, text_of
from quoth.errors import UsageError
from quoth.files import read_text
from quoth.publish.compose import compose
from quoth.publish.record import record_beside
from quoth.text.language import language_of

MAX_MARKDOWN_BYTES = 2_000_000
_SUFFIXES = (".md", ".markdown", ".txt", "")


@dataclass(frozen=True)
class Reference:
    label: str
    url: str | None
    """None for a calculation, or for a footnote that is missing or has no link."""
    quotes: tuple[str, ...] = ()
    """As the footnote now has them, with single spaces."""
    id: str | None = None
    """The record's evidence or calculation, while the footnote still names its source."""


@dataclass(frozen=True)
class Reading:
    record: Report | None
    document: Document
    footnotes: dict[int, Reference]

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
        shown = [self.footnotes[number] for number in sentence.citations]
        shared = [each for each in self.footnotes.values() if each.id in sentence.evidence]
        linked = {url_in([span]): span.text for span in sentence.spans if span.url}
        return (*(shown or shared), *(Reference(text, url) for url, text in linked.items()))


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
    footnotes = Footnotes(_definitions(tree), frame.footnotes)
    sentences = SentenceReader(original, footnotes, frame.words)
    blocks = BlockReader(sentences, (*frame.blocks, *frame.about), frame.words).read(tree)
    notes = sorted(footnotes.cited.values(), key=lambda note: note.number)
    document = _titled(_with_about(replace(frame, blocks=blocks, footnotes=tuple(notes))))
    document = replace(document, blocks=_without_sources(document.blocks))
    if original and _checked(document) != _checked(original):
        edited = notice(frame.words.edited, frame.words.edited_notice, frame.words)
        document = replace(document, blocks=(edited, *document.blocks))
    return Reading(record, document, _references(footnotes))


def _definitions(tree: SyntaxTreeNode) -> dict[str, tuple[Span, ...]]:
    nodes = (node for node in tree.walk() if node.type == "footnote_reference")
    return {node.meta["label"]: read_inline(node, links_cite=False).spans() for node in nodes}


def _references(footnotes: Footnotes) -> dict[int, Reference]:
    return {
        note.number: Reference(
            cite.label,
            note.evidence.passage.source.url if note.evidence else url_in(note.spans),
            quotes_in(note.spans),
            note.id,
        )
        for cite, note in footnotes.cited.items()
    }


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
