"""Which of the researchers' passages reach the editor, and for which question."""

from collections.abc import Sequence

from quoth.handoffs import Depth, Findings, Plan
from quoth.records.documents import Passage
from quoth.retrieval.models.embedder import Embedder
from quoth.retrieval.selection import select
from quoth.team.answerable import answers

ROOM: dict[Depth, int] = {"quick": 14_000, "standard": 31_800, "deep": 64_000}
"""Bytes of passages, for all the questions together."""
_LEVELLING = 5
"""The higher, the less a researcher's first choice outweighs its later ones."""
_FIRST_CHOICES = 5
_LEEWAY = 0.25
"""The topic has an answer by now, so a question is given the benefit of the doubt."""


def allot(
    topic: str, plan: Plan, findings: Sequence[Findings], depth: Depth, embedder: Embedder | None
) -> list[list[Passage]]:
    """Return each question's passages, best first, none twice. `findings` follows the plan."""
    votes: dict[str, dict[int, float]] = {}
    passages: dict[str, Passage] = {}
    for number, found in enumerate(_useful(plan, findings, embedder)):
        for place, passage in enumerate(found):
            passages.setdefault(passage.key, passage)
            votes.setdefault(passage.key, {}).setdefault(number, 1 / (place + _LEVELLING))
    worth = {passages[key]: sum(cast.values()) for key, cast in votes.items()}
    shares: list[list[Passage]] = [[] for _ in plan.questions]
    for passage in select(worth, ROOM[depth]):
        cast = votes[passage.key]
        # Between questions that want it about as much, the one with less so far has it.
        number = max(cast, key=lambda at: cast[at] * (1 if shares[at] else 10))
        shares[number].append(passage)
    return shares


def with_first_choices(
    shares: Sequence[Sequence[Passage]], findings: Sequence[Findings]
) -> list[list[Passage]]:
    """Show a writer its researcher's best passages, even those that another section has too."""
    allotted = {passage.key for share in shares for passage in share}

    def widened(share: Sequence[Passage], found: Findings) -> list[Passage]:
        first = (each for each in found.passages[:_FIRST_CHOICES] if each.key in allotted)
        return list({passage.key: passage for passage in (*first, *share)}.values())

    pairs = zip(shares, findings, strict=True)
    return [widened(share, found) if share else [] for share, found in pairs]


def _useful(
    plan: Plan, findings: Sequence[Findings], embedder: Embedder | None
) -> list[Sequence[Passage]]:
    """A question that its passages do not answer gets nothing, and so is reported as a gap."""
    useful = [
        found.passages
        if answers(question.question, found.passages, embedder, leeway=_LEEWAY)
        else ()
        for question, found in zip(plan.questions, findings, strict=True)
    ]
    return list(useful) if any(useful) else [found.passages for found in findings]
