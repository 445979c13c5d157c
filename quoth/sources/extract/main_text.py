"""Which blocks are a page's main text. Resiliparse chooses, and the DOM gives their structure."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from resiliparse.extract.html2text import extract_plain_text
from selectolax.lexbor import LexborHTMLParser, LexborNode

from quoth.sources.extract.document import Piece
from quoth.sources.extract.hidden import lineage
from quoth.sources.extract.margins import ends_sentence, is_prose, link_share
from quoth.sources.extract.outline import PageBlock

_MARK = re.compile("\ue000([0-9]{1,9})\ue001")
_FURNITURE = re.compile(
    r"^(?:nav|aside|footer|form|figure) "
    r"|comment|related|promo|newsletter|cookie|consent|share|teaser",
    re.IGNORECASE,
)
_LITTLE_TEXT = 500


def main_text(page: LexborHTMLParser, found: Sequence[PageBlock]) -> list[Piece]:
    """Return what the library chose, with the prose, lists, tables and headings that it missed."""
    pieces = [piece for piece, _ in found]
    kept = _chosen(page, found)
    if sum(len(pieces[number].text) for number in kept) < _LITTLE_TEXT:
        # On a discussion or a landing page, what looks like a margin is the content.
        kept |= {number for number, piece in enumerate(pieces) if is_prose(piece)}
    between = range(min(kept, default=0), max(kept, default=0))
    missed = {number for number in between if number not in kept and _is_content(pieces[number])}
    missed |= set(_continuations(pieces, kept | missed)) - kept
    furniture = _Furniture()
    kept |= {number for number in missed if not furniture.holds(found[number].node)}
    for number in reversed(range(1, len(pieces))):
        if number in kept and _introduces(pieces[number - 1], pieces[number]):
            kept.add(number - 1)
    return [pieces[number] for number in sorted(kept)]


def _chosen(page: LexborHTMLParser, found: Sequence[PageBlock]) -> set[int]:
    """Number each block in the page, and see which numbers come out in its main text."""
    for element in page.css("section[id], dt[id], h1[id], h2[id], h3[id], h4[id]"):
        # These ids are made from headings, and "related-work" would be taken for a margin.
        del element.attrs["id"]
    for number, (_, node) in enumerate(found):
        node.insert_after(f"\ue000{number}\ue001")
    for note in page.css("aside.footnote, aside.footnote-list, aside[role=note]"):
        note.unwrap()
    text = extract_plain_text(
        page.html or "", main_content=True, alt_texts=False, comments=False, post_meta=False
    )
    return {number for mark in _MARK.findall(text) if (number := int(mark)) < len(found)}


def _is_content(piece: Piece) -> bool:
    whole = piece.kind in ("row", "code", "item") or ends_sentence(piece) or is_prose(piece)
    return whole and link_share(piece) < 0.8


def _continuations(pieces: Sequence[Piece], kept: set[int]) -> Iterator[int]:
    """Yield the rest of a table, and what a sentence announces, however many links they have."""
    expected: tuple[str, ...] = ()
    for number, piece in enumerate(pieces):
        if piece.kind in expected:
            expected = (piece.kind,)
            yield number
        elif number in kept and piece.kind == "row":
            expected = ("row",)
        elif number in kept and piece.text.endswith((":", "：")) and is_prose(piece):
            expected = ("item", "code", "row")
        else:
            expected = ()


def _introduces(before: Piece, piece: Piece) -> bool:
    if before.kind == "heading" and piece.kind == "heading":
        return before.level < piece.level and link_share(before) < 0.8
    caption = before.kind == "paragraph" and piece.kind in ("row", "code")
    return (caption or before.kind in ("heading", "term")) and link_share(before) < 0.8


class _Furniture:
    """Knows which elements lie in menus, comments and the like. Each is looked at once."""

    def __init__(self) -> None:
        self._known: dict[LexborNode, bool] = {}

    def holds(self, node: LexborNode) -> bool:
        new = list(takewhile(lambda each: each not in self._known, lineage(node)))
        for each in reversed(new):
            inherited = each.parent is not None and self._known[each.parent]
            self._known[each] = inherited or _is_furniture(each)
        return self._known[node]


def _is_furniture(element: LexborNode) -> bool:
    if element.tag in ("html", "body") or not element.is_element_node:
        return False
    return bool(_FURNITURE.search(f"{element.tag} {element.attrs.sget('class')} {element.id}"))
