"""Which blocks are a page's main text. Trafilatura chooses, and the DOM gives their structure."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import trafilatura
from selectolax.lexbor import LexborHTMLParser, LexborNode

from quoth.sources.extract.document import Piece, tidy
from quoth.sources.extract.hidden import lineage
from quoth.sources.extract.outline import PageBlock

_MARK = re.compile("⟦([0-9]{1,9})⟧")
_SENTENCE_END = re.compile(r"[.!?:;。！？：；؟।][\"'”’»)）」]*$")
_NOTICES = "[role=alert], [role=status], [role=note], main aside, article aside"
_LITTLE_TEXT = 500
_INLINE = frozenset(("a", "b", "i", "em", "strong", "span", "code", "u", "font"))


def main_text(page: LexborHTMLParser, blocks: Sequence[PageBlock], url: str) -> list[Piece]:
    """Return what the library chose, with the lists, tables and headings that it missed."""
    pieces = [piece for piece, _ in blocks]
    notices = set(page.css(_NOTICES))
    kept = _chosen(page, blocks)
    if sum(len(pieces[number].text) for number in kept) < _LITTLE_TEXT:
        # On a discussion or a landing page, what looks like a margin is the content.
        kept |= {number for number, piece in enumerate(pieces) if _is_prose(piece)}
    kept |= set(_missed(blocks, kept))
    kept |= set(_continuations(pieces, kept))
    # A recall or a retraction is announced above the text, where a library sees only a margin.
    opening = min((number for number in kept if _is_prose(pieces[number])), default=0)
    for number, (piece, node) in enumerate(blocks[:opening] if notices else ()):
        is_notice = piece.kind == "paragraph" and not notices.isdisjoint(lineage(node))
        if is_notice and _link_share(piece) < 0.5 and "cookie" not in piece.text.lower():
            kept.add(number)
    title = tidy("".join(each.text() for each in page.css("head title")))
    headlines = (at for at, piece in enumerate(pieces) if _is_headline(piece, title))
    kept |= set(islice(headlines, bool(kept)))
    for number in reversed(range(1, len(pieces))):
        if number in kept and _introduces(pieces[number - 1], pieces[number]):
            kept.add(number - 1)
    return [pieces[number] for number in sorted(kept) if not _is_in_contents(pieces[number], url)]


def _chosen(page: LexborHTMLParser, blocks: Sequence[PageBlock]) -> set[int]:
    """Number each block in the page, and see which numbers come out in its main text."""
    for element in page.css("section[id], dt[id], h1[id], h2[id], h3[id], h4[id]"):
        # These ids are made from headings, and "related-work" would be taken for a margin.
        del element.attrs["id"]
    for number, (_, node) in enumerate(blocks):
        node.insert_after(f"⟦{number}⟧")
    # An anchor that XHTML closes by itself stays open, and makes a chapter look like a link.
    for wrapper in page.css("aside.footnote, aside.footnote-list, aside[role=note], a:not([href])"):
        wrapper.unwrap()
    text = trafilatura.extract(page.html, include_comments=False) or ""
    return {number for mark in _MARK.findall(text) if (number := int(mark)) < len(blocks)}


def _missed(blocks: Sequence[PageBlock], kept: set[int]) -> Iterator[int]:
    """Yield the structure inside the main text, and prose that is marked up just as its own is."""
    usual = {_markup(blocks[number].node) for number in kept if _is_prose(blocks[number].piece)}
    between = range(min(kept, default=0), max(kept, default=0))
    for number, (piece, node) in enumerate(blocks):
        if number in kept or _link_share(piece) >= 0.8:
            continue
        is_structure = piece.kind != "paragraph" or piece.level
        is_sentence = _is_prose(piece) or (number in between and _ends_sentence(piece))
        if (is_structure and number in between) or (is_sentence and _markup(node) in usual):
            yield number


def _markup(node: LexborNode) -> tuple[tuple[str | None, str], ...]:
    """Return the element that holds a text, and the one around that."""
    elements = (each for each in lineage(node) if each.is_element_node and each.tag not in _INLINE)
    return tuple((each.tag, each.attrs.sget("class")) for each in islice(elements, 2))


def _continuations(pieces: Sequence[Piece], kept: set[int]) -> Iterator[int]:
    """Yield the rest of a table, and what a sentence announces, however many links they have."""
    expected: tuple[str, ...] = ()
    for number, piece in enumerate(pieces):
        if piece.kind in expected:
            expected = (piece.kind,)
            yield number
        elif number in kept and piece.kind == "row":
            expected = ("row",)
        elif number in kept and piece.text.endswith((":", "：")) and _is_prose(piece):
            expected = ("item", "code", "row")
        else:
            expected = ()


def _introduces(before: Piece, piece: Piece) -> bool:
    if before.kind == "heading" and piece.kind == "heading":
        return before.level < piece.level and _link_share(before) < 0.8
    if before.kind == "row" and piece.kind == "row":
        return not piece.opens
    caption = before.kind == "paragraph" and piece.kind in ("row", "code")
    return (caption or before.kind in ("heading", "term")) and _link_share(before) < 0.8


def _is_headline(piece: Piece, title: str) -> bool:
    return piece.kind == "heading" and piece.text in title and 3 * len(piece.text) > len(title)


def _is_in_contents(piece: Piece, url: str) -> bool:
    """An entry in a table of contents only links to this same page."""
    linked = piece.kind != "heading" and _link_share(piece) >= 0.9
    return linked and all(link.url == url for link in piece.links)


def _ends_sentence(piece: Piece) -> bool:
    return bool(_SENTENCE_END.search(piece.text[-6:]))


def _is_prose(piece: Piece) -> bool:
    # Bytes weigh scripts more evenly than characters do.
    whole = len(piece.text.encode()) > (60 if _ends_sentence(piece) else 200)
    return whole and piece.kind in ("paragraph", "item") and _link_share(piece) < 0.5


def _link_share(piece: Piece) -> float:
    return sum(link.end - link.start for link in piece.links) / len(piece.text)
