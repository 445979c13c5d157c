"""Citing once for several sentences, and telling afterwards which citation serves which."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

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
from quoth.document.sentence import Line, Sentence

_MOST_SHARED = 3


def once_a_run(line: Line, *, loosely: bool) -> Line:
    """Neighbours share a citation if theirs are the same or, `loosely`, few when put together."""
    placed = list(line)
    for at, after in enumerate(line[1:]):
        sentence = placed[at]
        both = tuple(sorted({*sentence.citations, *after.citations}))
        is_few = len(both) <= max(_MOST_SHARED, len(after.citations))
        may_differ = loosely and is_few and "quote" not in (sentence.kind, after.kind)
        may_share = after.citations and not (sentence.mark or after.mark or after.edited)
        if may_share and (may_differ or sentence.citations == after.citations):
            placed[at : at + 2] = sentence.changed(citations=()), after.changed(citations=both)
    return tuple(placed)


def once_a_row(row: Line) -> Line:
    """The first words cite for all, since a figure would seem to have a power."""
    sharing = [at for at, sentence in enumerate(row) if not sentence.mark]
    numbers = tuple(sorted({number for at in sharing for number in row[at].citations}))
    sharing.sort(key=lambda at: row[at].text[-1:].isdigit())
    return tuple(
        it if it.mark else it.changed(citations=numbers if at == sharing[0] else ())
        for at, it in enumerate(row)
    )


def once_a_quotation(blocks: Blocks) -> Blocks:
    """Paragraphs, lists and code that are all quoted from one source cite it once, at the end."""
    citing = [it for it in all_text(blocks) if it.citations]
    if len({it.citations for it in citing}) != 1 or any(
        it.kind != "quote" or it.mark or it.edited for it in citing
    ):
        return blocks
    last = next((it for it in reversed(citing) if not it.spans[0].code), citing[-1])
    return revised(blocks, lambda it: [it if it is last else it.changed(citations=())])


def citing_for_below(block: Block, below: Block | None) -> Block:
    """The sentence that leads in to code cites for it too, as for rows or items that cite alike."""
    if not (isinstance(block, Paragraph) and block.line and (shared := _one_citation(below))):
        return block
    *rest, last = block.line
    if last.mark or last.edited or not _leads_in(last, below):
        return block
    both = tuple(sorted({*last.citations, *shared}))
    return replace(block, line=(*rest, last.changed(citations=both)))


def once_a_lead_in(above: Block | None, block: Block) -> Block:
    """A list's item, code or a table cites nothing if its lead-in shows all its sources."""
    lead_in = _lead_in(above, block)
    if lead_in is None or lead_in.edited:
        return block
    if not isinstance(block, Listing):
        is_shown = (shared := _one_citation(block)) and {*shared} <= {*lead_in.citations}
        return revised([block], lambda it: [it.changed(citations=())])[0] if is_shown else block

    def bare(inner: Block) -> Block:
        if not isinstance(inner, Paragraph):
            return inner
        cited = {number for it in inner.line if not it.mark for number in it.citations}
        line = tuple(it if it.mark else it.changed(citations=()) for it in inner.line)
        return replace(inner, line=line) if cited <= {*lead_in.citations} else inner

    # What leads in to a list of its own goes on citing for that.
    items = (item if len(item) > 1 else tuple(map(bare, item)) for item in block.items)
    return replace(block, items=tuple(items))


def citers(blocks: Iterable[Block], lead_in: Sentence | None = None) -> Iterator[Sentence | None]:
    """Yield for each of `all_text` the sentence whose citations a reader takes to be its own."""
    above = None
    for block in blocks:
        match block:
            case Heading(line) | Paragraph(line):
                yield from _citers(line, lead_in)
            case Aside(inner):
                citing = [it for it in all_text(inner) if it.citations]
                is_once = block.role == "quote" and len(citing) == 1 and _shares(citing[0])
                yield from _citers(tuple(all_text(inner)), citing[0]) if is_once else citers(inner)
            case Listing(items):
                yield from (it for item in items for it in citers(item, _lead_in(above, block)))
            case Table(header, rows):
                for row in (header, *rows):
                    line = tuple(it for cell in row for it in cell)
                    own = next(filter(_shares, reversed(line)), None)
                    yield from _citers(
                        line, own or (None if row is header else _lead_in(above, block))
                    )
            case Code(sentence):
                yield from _citers((sentence,), _lead_in(above, block))
        above = block


def _citers(line: Line, following: Sentence | None) -> Iterator[Sentence | None]:
    found = []
    for sentence in reversed(line):
        following = sentence if _shares(sentence) else following
        found.append(sentence if sentence.citations else None if _warns(sentence) else following)
    return reversed(found)


def _lead_in(above: Block | None, block: Block) -> Sentence | None:
    last = above.line[-1] if isinstance(above, Paragraph) and above.line else None
    return last if last and _shares(last) and _leads_in(last, block) else None


def _leads_in(sentence: Sentence, block: Block | None) -> bool:
    return not isinstance(block, Listing) or is_lead_in(sentence.text)


def _one_citation(block: Block | None) -> tuple[int, ...]:
    """Return the footnotes that code shows, or that every citing row or item shows alike."""
    if not isinstance(block, Code | Table | Listing):
        return ()
    shown = {it.citations for it in all_text([block]) if it.citations}
    is_marked = any(it.mark for it in all_text([block]))
    return shown.pop() if len(shown) == 1 and not is_marked else ()


def _shares(sentence: Sentence) -> bool:
    return bool(sentence.citations) and not _warns(sentence)


def _warns(sentence: Sentence) -> bool:
    """Whether the Markdown shows a mark after it."""
    return bool(sentence.mark) and sentence.standing != "unchecked"
