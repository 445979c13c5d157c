"""A report's body made of verbatim sentences: the answer first, then what the sources say."""

from collections.abc import Mapping, Sequence

from quoth.document.blocks import Blocks
from quoth.document.report import Section
from quoth.handoffs import Depth, Plan, Question
from quoth.records import Record
from quoth.records.documents import Evidence
from quoth.retrieval.models.embedder import Embedder
from quoth.team.quotes.appraisal import appraise
from quoth.team.quotes.excerpts import Excerpt, word_count
from quoth.team.quotes.layout import by_source, parts_of, under
from quoth.team.quotes.picking import pick
from quoth.team.quotes.summary import summarise

WORDS: dict[Depth, int] = {"quick": 500, "standard": 1290, "deep": 2700}


class Digest(Record):
    summary: Blocks
    sections: tuple[tuple[Section, ...], ...]
    """For each of the plan's questions."""


def digest(
    topic: str,
    plan: Plan,
    evidence: Sequence[Sequence[Evidence]],
    depth: Depth,
    embedder: Embedder | None,
) -> Digest:
    """Quote from each question's evidence, which is best first."""
    asked = [" ".join(dict.fromkeys((each.question, topic))) for each in plan.questions]
    appraised = [appraise(*pair, embedder) for pair in zip(evidence, asked, strict=True)]
    sides = [(each.question, own) for each, own in zip(plan.questions, appraised, strict=True)]
    answer = summarise(sides, embedder)
    room = WORDS[depth] - sum(word_count(link.text) for each in answer for link in each.chain)
    chosen = pick({each: value for own in appraised for each, value in own.items()}, room, answer)
    return Digest(
        summary=tuple(part for each in answer for part in parts_of(each.chain)),
        sections=tuple(
            _sections(question, _share(own, chosen, answer), alone=len(appraised) == 1)
            for question, own in zip(plan.questions, appraised, strict=True)
        ),
    )


def _share(
    own: Mapping[Excerpt, float], chosen: Sequence[Excerpt], answer: Sequence[Excerpt]
) -> list[Excerpt]:
    """Return a question's excerpts. It repeats the summary's rather than seem unanswered."""
    share = [each for each in chosen if each in own]
    return share or list(
        dict.fromkeys(link for each in answer if each in own for link in each.chain)
    )


def _sections(question: Question, share: Sequence[Excerpt], *, alone: bool) -> tuple[Section, ...]:
    return by_source(share) if alone else under(question.heading, share)
