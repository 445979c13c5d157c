"""Blocks as Markdown. The caller says how a sentence is written: for a reader, or for a model."""

from collections.abc import Callable, Iterable
from textwrap import indent

from quoth.document.blocks import Aside, Block, Code, Heading, Listing, Paragraph, Table, all_text
from quoth.document.sentence import Line, Sentence
from quoth.text.markup import fence

_WIDE_STOPS = ("。", "！", "？")


class MarkdownWriter:
    def __init__(
        self, sentence: Callable[[Sentence], str], code: Callable[[Code], str], charts: bool = False
    ):
        """With `charts`, a table keeps the comment that asks for one."""
        self._charts = charts
        self._sentence = sentence
        self._code = code

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(map(self._block, blocks))

    def _block(self, block: Block) -> str:
        match block:
            case Heading(line, level):
                return f"{'#' * level} {self._line(line)}"
            case Paragraph(line):
                return self._line(line)
            case Aside(inner):
                return indent(self.blocks(inner), "> ", lambda _: True)
            case Listing(items, start):
                markers = ("- " if start is None else f"{start + at}. " for at in range(len(items)))
                return "\n".join(map(self._item, markers, items))
            case Table(header, rows, chart):
                above = [f"<!-- {chart} chart -->", ""] if chart and self._charts else []
                rule = "|" + " --- |" * len(header)
                return "\n".join([*above, self._row(header), rule, *map(self._row, rows)])
            case Code():
                return self._code(block)

    def _item(self, marker: str, blocks: Iterable[Block]) -> str:
        return marker + indent(self.blocks(blocks), " " * len(marker)).lstrip()

    def _row(self, cells: Iterable[Line]) -> str:
        return "| " + " | ".join(self._line(cell).replace("|", "\\|") for cell in cells) + " |"

    def _line(self, line: Line) -> str:
        """Chinese and Japanese put no space after a full stop."""
        texts = map(self._sentence, line)
        return "".join(it + " " * (not it.endswith(_WIDE_STOPS)) for it in texts).removesuffix(" ")


def as_text(blocks: Iterable[Block], cite: Callable[[Sentence], str] = lambda _: "") -> str:
    """Return the blocks for a terminal or another program, by default without citations."""
    blocks = tuple(blocks)
    # In a block quote, marks around each sentence would cut one quotation into several.
    quoted = all_text(it for it in blocks if isinstance(it, Aside) and it.role == "quote")
    bare = {id(each) for each in quoted if not each.needs_mark}

    def sentence(each: Sentence) -> str:
        text = each.text if id(each) in bare else each.marked
        return f"{text} {marks}" if (marks := cite(each)) else text

    def code(block: Code) -> str:
        warning = f"({block.sentence.standing})" * block.sentence.needs_mark
        lines = (fence(block.sentence.text, block.language), warning, cite(block.sentence))
        return "\n".join(filter(None, lines))

    return MarkdownWriter(sentence, code).blocks(blocks)
