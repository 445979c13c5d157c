"""The least of a passage that can answer by itself: a sentence, a list or a table's row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

from quoth.records.documents import Block, Evidence, Passage, TableHeads
from quoth.text.sentences import sentence_spans
from quoth.text.terms import CJK, coverage

_LEANS = re.compile(
    r"(?:it|this|that|these|those|they|s?he|such|but|however|so|thus|instead)\b|[这那它其此该但]",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"\d[\d.,]*\d|[二三四五六七八九十百]+(?=[个年日天倍])")
_WITH_A_FIGURE = 1.4
_A_COPY = 0.25
_FEWEST_WORDS = 3
_A_LABEL = 6
_A_FEW_SENTENCES = 70
_A_PARAGRAPH = 110
_MOST_ROWS = 8


@dataclass(frozen=True)
class Excerpt:
    evidence: Evidence
    blocks: tuple[Block, ...]
    """Some of the passage's blocks, or parts of them."""

    @property
    def passage(self) -> Passage:
        return self.evidence.passage

    @cached_property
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


def paragraph_of(excerpt: Excerpt) -> Excerpt:
    """Return a sentence with its paragraph, or enough of a long one, and any list or code."""
    text, blocks = excerpt.passage.text, blocks_of(excerpt.passage)
    own = next(it for it in excerpt.blocks if it.kind != "term" or it == excerpt.blocks[-1])
    at = next(at for at, it in enumerate(blocks) if it.start <= own.start < it.end)
    first = at
    while first and blocks[first].kind == "item":  # Back to the line that introduces the list.
        first -= 1
    while first and blocks[first - 1].kind == "term":
        first -= 1
    sequel = tuple(_sequel(text, blocks[at], blocks[at + 1 :]))
    around = Excerpt(excerpt.evidence, (*blocks[first : at + 1], *sequel))
    if word_count(text) <= _A_FEW_SENTENCES and not excerpt.passage.table:
        return Excerpt(excerpt.evidence, _without_loose_end(text, blocks) or blocks)
    if word_count(around.text) <= _A_PARAGRAPH or (sequel and blocks[at].kind != "item"):
        return around
    rest = text[own.start : blocks[at].end]
    ends = (end for _, end in sentence_spans(rest) if word_count(rest[:end]) <= _A_FEW_SENTENCES)
    longer = own._replace(end=own.start + max(ends, default=0))
    return Excerpt(excerpt.evidence, tuple(_merged((*excerpt.blocks, longer))))


def _sequel(text: str, block: Block, after: tuple[Block, ...]) -> Iterator[Block]:
    """Yield the list or the code that belongs to a block, and whatever a colon promises."""
    for each in after:
        is_promised = text[block.start : block.end].endswith((":", "：")) and each.kind != "row"
        if not (is_promised or each.kind in ("item", "code")):
            return
        yield (block := each)


def unsaid(run: Sequence[Evidence], question: str, said: Sequence[Excerpt]) -> list[Excerpt]:
    """Return passages without what has been said, loose ends, or a long table's lesser rows."""
    told = [each.text for each in said]
    found = []
    for item in run:
        text, blocks = item.passage.text, blocks_of(item.passage)
        rows = [block for block in blocks if block.kind == "row" and not block.head]
        rows.sort(key=lambda row: -coverage(question, text[row.start : row.end]))
        spans = [it for each in said if each.evidence == item for it in each.blocks]
        kept: list[Block] = []
        for block in blocks:
            line = text[block.start : block.end]
            shown = sum(max(0, min(it.end, block.end) - max(it.start, block.start)) for it in spans)
            is_prose = block.kind == "paragraph" and not item.passage.source.private
            is_repeat = is_prose and word_count(line) > _A_LABEL and any(line in it for it in told)
            if block.head or not (2 * shown > len(line) or is_repeat or block in rows[_MOST_ROWS:]):
                kept.append(block)
        own = _without_loose_end(text, kept) if item == run[-1] else tuple(kept)
        found += [Excerpt(item, own)] if own else []
    return found


def novelty(passage: Passage, said: Sequence[Excerpt]) -> float:
    """Return how much of a passage would be news. Nothing is, of a copy with the same figures."""
    alike = (it for it in said if not passage.source.private or it.passage.source == passage.source)
    texts = [it.text for it in alike]
    new = 1 - max((coverage(passage.text, text) for text in texts), default=0)
    told = "\n".join(texts)
    if any(figure not in told for figure in _FIGURE.findall(passage.text)):
        return _WITH_A_FIGURE * max(new, _A_COPY)
    return new if new > _A_COPY else 0


def _without_loose_end(text: str, blocks: Sequence[Block]) -> tuple[Block, ...]:
    return tuple(dropwhile(lambda it: _is_loose(text, it), blocks[::-1]))[::-1]


def _is_loose(text: str, last: Block) -> bool:
    """Say whether it only leads on to what follows, as a heading without its markup does."""
    line = text[last.start : last.end]
    is_label = word_count(line) <= _A_LABEL and line[-1].isalpha() and ":" not in line
    leads_on = line.endswith((":", "：")) or (is_label and line != text)
    return last.kind == "term" or last.head or (last.kind == "paragraph" and leads_on)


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
                yield (*above, own, *_introduced(after))


def _sentences(line: str) -> Iterator[tuple[int, int]]:
    """A sentence that leans on the one before comes with it. A question answers nothing."""
    spans = sentence_spans(line)
    for at, (start, end) in enumerate(spans):
        if not line[start:end].endswith(("?", "？")):
            yield spans[at - 1][0] if at and _LEANS.match(line, start) else start, end


def _introduced(blocks: tuple[Block, ...]) -> Iterator[Block]:
    """Yield the first block, and those of its kind that follow it in a list."""
    for at, block in enumerate(blocks):
        if block.kind == "row" or (at and not block.kind == blocks[0].kind == "item"):
            return
        yield block
