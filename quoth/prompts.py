"""Evidence and drafts as a model sees them."""

from collections.abc import Callable, Iterable, Sequence

from quoth.agent.budget import count_tokens
from quoth.document.blocks import Block, Code
from quoth.document.markdown import MarkdownWriter
from quoth.document.reader.drafts import BACKGROUND
from quoth.document.sentence import Sentence
from quoth.records.documents import Evidence, Source
from quoth.text.markup import fence

Body = Callable[[Evidence], str]
_TOKENS_AN_ID = 12


def show_evidence(evidence: Iterable[Evidence], body: Body = lambda it: it.passage.text) -> str:
    """List passages under their sources, in reading order, so that a name is paid for once."""
    by_source: dict[str, list[Evidence]] = {}
    for item in evidence:
        by_source.setdefault(item.passage.source.id, []).append(item)
    return "\n\n".join(_show_source(own, body) for own in by_source.values())


def within(evidence: Iterable[Evidence], tokens: int) -> list[Evidence]:
    """Return the passages that fit in `tokens`, favouring the first."""
    kept, named = [], set[str]()
    for item in evidence:
        source = item.passage.source
        name = "" if source.id in named else source.identity
        cost = _TOKENS_AN_ID + count_tokens(name + item.passage.with_heads())
        if cost <= tokens:
            kept.append(item)
            named.add(source.id)
            tokens -= cost
    return kept


def show_draft(blocks: Iterable[Block], *, numbered: bool = False) -> str:
    """Return a draft with its citations. The numbers, from <1>, follow the order of `all_text`."""
    count = 0

    def number() -> str:
        nonlocal count
        count += 1
        return f"<{count}> " * numbered

    def code(block: Code) -> str:
        return f"{number()}\n{fence(block.sentence.text, block.language)}".lstrip()

    return MarkdownWriter(lambda it: number() + cited(it), code, charts=not numbered).blocks(blocks)


def cited(sentence: Sentence) -> str:
    # What a paragraph cites at its end is for all of it, even if its last sentence has no source.
    names = (BACKGROUND,) * (sentence.nature == "background") + sentence.evidence
    return f"{sentence.text} {''.join(f'[{name}]' for name in names)}".rstrip()


def _show_source(evidence: Sequence[Evidence], body: Body) -> str:
    source = evidence[0].passage.source
    lines, above = [f"# {_name(source)}"], ""
    for item in sorted(evidence, key=lambda item: item.passage.start):
        passage = item.passage
        place = " › ".join(each for each in passage.headings[-2:] if each != source.title)
        place += f", p. {passage.page}" if passage.page else ""
        heads = passage.with_heads().removesuffix(passage.text)
        where = "" if place == above else f"({place.removeprefix(', ') or source.title}) "
        lines.append(f"[{item.id}] {where}{heads}{body(item)}".replace("\n\n", "\n"))
        above = place
    return "\n".join(lines)


def _name(source: Source) -> str:
    """The address often names the publisher or the product, which its pages leave unsaid."""
    site = "" if source.private else source.url.partition("://")[2].rpartition("/")[0]
    remarks = (site.partition("/")[2].partition("/")[0], "RETRACTED" * source.retracted)
    return " · ".join(filter(None, (source.identity, *remarks)))
