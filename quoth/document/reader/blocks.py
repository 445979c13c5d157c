"""From Markdown's tree to a document's blocks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from markdown_it.tree import SyntaxTreeNode

from quoth.document.blocks import (
    Aside,
    Block,
    Code,
    Heading,
    Listing,
    Paragraph,
    Table,
    paragraphs_of,
)
from quoth.document.page import CODE_CITATION, label
from quoth.document.reader.inline import Inline, read_inline
from quoth.document.reader.sentences import SentenceReader
from quoth.document.sentence import Line, text_of
from quoth.labels import Labels

_LANGUAGE = re.compile(r"[a-z][a-z0-9+-]{0,19}(?![^ ])|")


class BlockReader:
    def __init__(self, sentences: SentenceReader, originals: Iterable[Block], words: Labels):
        self._sentences = sentences
        self._roles = {text_of(it.line): it.role for it in paragraphs_of(originals)}
        self._judgement = label(words.judgement, words).text
        alerts = words.unsearched, words.unavailable, words.gone, words.unreadable, words.notice
        self._notices = [label(it, words).text for it in (words.partial, words.quote_mode, *alerts)]

    def read(self, parent: SyntaxTreeNode) -> tuple[Block, ...]:
        return tuple(self._blocks(parent.children))

    def _blocks(self, nodes: list[SyntaxTreeNode]) -> Iterator[Block]:
        for before, node, after in zip([None, *nodes], nodes, [*nodes[1:], None], strict=False):
            if _is_code(node):
                below = read_inline(after) if after and _cites_code(after) else Inline()
                if text := node.content.strip("\n"):
                    language = _LANGUAGE.findall(node.info)[0]
                    yield Code(self._sentences.code(text, below), language)
            elif node.type == "table" and before and before.type == "chart":
                yield replace(self._table(node), chart=before.meta["kind"])
            elif not (before and _is_code(before) and _cites_code(node)):
                yield from filter(None, [self._block(node)])

    def _block(self, node: SyntaxTreeNode) -> Block | None:
        match node.type:
            case "heading":
                return Heading(self._sentences.heading(read_inline(node)), int(node.tag[1]))
            case "paragraph":
                line = self._line(node)
                return Paragraph(line, self._roles.get(text_of(line), "text"))
            case "blockquote":
                return self._aside(node)
            case "bullet_list":
                return Listing(tuple(map(self.read, node.children)))
            case "ordered_list":
                start = int(node.attrs.get("start", 1))
                return Listing(tuple(map(self.read, node.children)), start)
            case "table":
                return self._table(node)
        return None

    def _aside(self, node: SyntaxTreeNode) -> Aside:
        blocks = self.read(node)
        opening = next((text_of(it.line) for it in paragraphs_of(blocks)), "")
        if opening.startswith(self._judgement):
            return Aside(tuple(map(_as_judgement, blocks)), "judgement")
        return Aside(blocks, "notice" if opening.startswith(tuple(self._notices)) else "quote")

    def _table(self, node: SyntaxTreeNode) -> Table:
        header, *rows = (row.children for part in node.children for row in part.children)
        heads = tuple(self._sentences.heading(read_inline(cell)) for cell in header)
        return Table(heads, tuple(tuple(map(self._line, row)) for row in rows))

    def _line(self, node: SyntaxTreeNode) -> Line:
        return self._sentences.split(read_inline(node))


def _is_code(node: SyntaxTreeNode) -> bool:
    return node.type in ("fence", "code_block")


def _cites_code(node: SyntaxTreeNode) -> bool:
    return node.type == "paragraph" and read_inline(node).text == CODE_CITATION


def _as_judgement(block: Block) -> Block:
    if not isinstance(block, Paragraph):
        return block
    line = (
        it.changed(kind="judgement", mark="") if it.standing == "unchecked" else it
        for it in block.line
    )
    return replace(block, line=tuple(line))
