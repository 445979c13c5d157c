"""Reading a Markdown report: ours as written, ours as a user edited it, or another tool's."""

from dataclasses import dataclass, replace
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from quoth.document.report import Report
from quoth.errors import UsageError
from quoth.files import read_text
from quoth.publish.compose import compose, notice
from quoth.publish.document import Block, Document, Heading, Span, statements_of, text_of
from quoth.publish.reader.blocks import Blocks
from quoth.publish.reader.claims import Claim, Reference, claims_of
from quoth.publish.reader.footnotes import Footnotes, quotes_in, url_in
from quoth.publish.reader.inline import read_inline
from quoth.publish.reader.statements import Statements
from quoth.publish.reader.syntax import heads_references, parse
from quoth.publish.record import record_beside
from quoth.text.language import language_of

__all__ = ["Claim", "Reading", "Reference", "read_document", "read_markdown", "read_report"]

MAX_MARKDOWN_BYTES = 2_000_000
_SUFFIXES = (".md", ".markdown", ".txt", "")


@dataclass(frozen=True)
class Reading:
    record: Report | None
    document: Document
    claims: tuple[Claim, ...]
    references: tuple[Reference, ...]
    """Every footnote and link that a claim cites, once."""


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
    statements = Statements(original, footnotes, frame.words)
    blocks = Blocks(statements, frame.blocks, frame.words).read(tree)
    references = _references(footnotes)
    claims = tuple(claims_of(blocks, references))
    notes = sorted(footnotes.cited.values(), key=lambda note: note.number)
    document = _titled(replace(frame, blocks=_without_sources(blocks), footnotes=tuple(notes)))
    if original and _checked(document) != _checked(original):
        document = _flagged_as_edited(document)
    cited = dict.fromkeys(reference for claim in claims for reference in claim.references)
    return Reading(record, document, claims, tuple(cited))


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


def _without_sources(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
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


def _checked(document: Document) -> list[tuple[str, str]]:
    return sorted((it.text, it.standing) for it in statements_of(document.blocks) if it.standing)


def _flagged_as_edited(document: Document) -> Document:
    words, blocks = document.words, document.blocks
    at = 1 if blocks and getattr(blocks[0], "role", "") == "byline" else 0
    edited = notice(words.edited, words.edited_notice, words)
    return replace(document, blocks=(*blocks[:at], edited, *blocks[at:]))
