"""The least of a passage that can answer by itself: a sentence, a list or a table's row."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from quoth.records.documents import Block, Evidence, Passage, TableHeads
from quoth.text.sentences import sentence_spans
from quoth.text.terms import CJK

_LEANS = re.compile(
    r"(?:it|this|that|these|those|they|s?he|such|but|however|so|thus|instead)\b|[这那它其此该但]",
    re.IGNORECASE,
)
_FEWEST_WORDS = 3


@dataclass(frozen=True)
class Excerpt:
    evidence: Evidence
    blocks: tuple[Block, ...]
    """Some of the passage's blocks, or parts of them."""

    @property
    def passage(self) -> Passage:
        return self.evidence.passage

    @property
    def text(self) -> str:
        return "\n".join(self.passage.text[block.start : block.end] for block in self.blocks)

    @property
    def is_row(self) -> bool:
        return self.blocks[-1].kind == "row"

    @property
    def reading(self) -> str:
        """Its text with all that a row means nothing without."""
        table = self.passage.table
        if not (table and self.is_row):
            return self.text
        *labels, row = self.text.split("\n")
        cells = row.split("\t")
        heads = [*table.columns, *[""] * len(cells)]
        named = (f"{head} {cell}".strip() for head, cell in zip(heads, cells, strict=False) if cell)
        return " ".join((caption_of(table), *(labels or [table.group]), "; ".join(named))).strip()


def caption_of(table: TableHeads) -> str:
    """Return what stands above the table, unless that is a statement of its own."""
    is_statement = table.caption.endswith((".", "。")) and "table" not in table.caption.casefold()
    return "" if is_statement else table.caption


def word_count(text: str) -> int:
    """Two characters of a script without spaces read like one word."""
    return len(CJK.sub(" ", text).split()) + len("".join(CJK.findall(text))) // 2


def blocks_of(passage: Passage) -> tuple[Block, ...]:
    return passage.blocks or (Block("paragraph", 0, len(passage.text)),)


def excerpts(evidence: Evidence) -> list[Excerpt]:
    found = [Excerpt(evidence, blocks) for blocks in _stretches(evidence.passage)]
    whole = Excerpt(evidence, blocks_of(evidence.passage))
    return [each for each in found if word_count(each.reading) >= _FEWEST_WORDS] or [whole]


def joined(found: Iterable[Excerpt]) -> list[Excerpt]:
    """Return one excerpt for each passage, in which nothing stands twice."""
    together: dict[Evidence, list[Block]] = {}
    for each in found:
        together.setdefault(each.evidence, []).extend(each.blocks)
    return [Excerpt(item, tuple(_merged(blocks))) for item, blocks in together.items()]


def _merged(blocks: Iterable[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in sorted(blocks, key=lambda each: each.start):
        if kept and block.start < kept[-1].end:
            kept[-1] = kept[-1]._replace(end=max(block.end, kept[-1].end))
        else:
            kept.append(block)
    return kept


def _stretches(passage: Passage) -> Iterator[tuple[Block, ...]]:
    text, blocks = passage.text, blocks_of(passage)
    above: tuple[Block, ...] = ()
    """The term being defined, or the label that rows stand under."""
    for at, block in enumerate(blocks):
        line = text[block.start : block.end]
        if block.kind == "term" or (block.kind == "row" and "\t" not in line):
            above = (block,)
        elif block.kind == "row" and not block.head:
            yield (*above, block)
        elif block.kind in ("paragraph", "item"):
            for start, end in _sentences(line):
                own = block._replace(start=block.start + start, end=block.start + end)
                after = blocks[at + 1 :] if line[:end].endswith((":", "：")) else ()
                yield (*above, own, *introduced(after))


def _sentences(line: str) -> Iterator[tuple[int, int]]:
    """A sentence that leans on the one before comes with it. A question answers nothing."""
    spans = sentence_spans(line)
    for at, (start, end) in enumerate(spans):
        if not line[start:end].endswith(("?", "？")):
            yield spans[at - 1][0] if at and _LEANS.match(line, start) else start, end


def introduced(blocks: tuple[Block, ...]) -> Iterator[Block]:
    """Yield the first block, and those of its kind that follow it in a list."""
    for at, block in enumerate(blocks):
        if block.kind == "row" or (at and not block.kind == blocks[0].kind == "item"):
            return
        yield block
