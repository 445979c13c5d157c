"""Taking text and sources out of a report, with whatever only led up to them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from quoth.commands.update.revising import Rewrite
from quoth.document.blocks import Block, Blocks, Heading, Paragraph, revised, sentences_of
from quoth.document.claims import claims_of, is_lead_in
from quoth.document.report import Report
from quoth.document.sentence import REMOVED_CELL, Sentence, text_of
from quoth.team.roles import Team


def is_content(block: Block) -> bool:
    """Say whether it stands for itself, unlike a heading, a label or a lead-in."""
    leads_in = (
        isinstance(block, Paragraph) and len(block.line) == 1 and is_lead_in(block.line[0].text)
    )
    return any(sentences_of([block])) and not (leads_in or isinstance(block, Heading))


def remaining(blocks: Sequence[Block], left: Sequence[Block | None]) -> Iterator[Block]:
    """Yield what is `left` of each block. A label goes when all that it stood for has gone."""
    says = [bool(now and any(sentences_of([now]))) for now in left]
    for at, now in enumerate(left):
        own = [at] if is_content(blocks[at]) else _labelled(blocks, at)
        if now and (not own or any(says[each] for each in own)):
            yield now


def _labelled(blocks: Sequence[Block], at: int) -> list[int]:
    """A source's name follows what was quoted from it. Any other label comes first."""
    block = blocks[at]
    if not isinstance(block, Paragraph):
        return []
    if at and text_of(block.line).startswith("—"):
        return [at - 1]
    following = takewhile(lambda it: is_content(blocks[it]), range(at + 1, len(blocks)))
    return list(following) or (_labelled(blocks, at + 1) if blocks[at + 1 :] else [])


async def without_sources(report: Report, urls: Collection[str], team: Team) -> Report:
    """What rested on them alone goes. What rested on others too is checked against those."""
    if not urls:
        return report
    kept = tuple(item for item in report.evidence if item.passage.source.url not in urls)
    gone = {item.id for item in report.evidence} - {item.id for item in kept}
    left = [next(iter(_unless_only_on(block, gone, report)), None) for block in report.body]
    report = report.with_body(remaining(report.body, left))
    rewrite = Rewrite(report, kept, team)
    await rewrite.rewrite()
    return report.with_body(rewrite.revised(report.body)).model_copy(
        update={
            "evidence": kept,
            "dropped": tuple(dict.fromkeys((*report.dropped, *urls))),
            "removed": (*report.removed, *rewrite.removed),
            "alerts": tuple(each for each in report.alerts if each.url not in urls),
        }
    )


def _unless_only_on(block: Block, gone: set[str], report: Report) -> Blocks:
    claims, sums = claims_of([block]), {each.id for each in report.calculations}

    def revise(sentence: Sentence) -> list[Sentence]:
        claim, cited = next(claims), set(sentence.evidence) - sums
        if not cited or not cited <= gone:
            return [sentence]
        return [REMOVED_CELL] * (claim.form in ("cell", "label"))

    return revised([block], revise)
