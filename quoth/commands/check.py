"""One claim against some passages, judged by the chat model."""

from collections.abc import Sequence

from quoth.checking import Finding, check
from quoth.checking.review.exam import require_judge
from quoth.checking.review.known import Known
from quoth.checking.review.reviewer import Reviewer
from quoth.checking.review.roles import Roles
from quoth.document.blocks import Paragraph
from quoth.document.sentence import Sentence
from quoth.records import now
from quoth.records.documents import Passage, Source
from quoth.retrieval.ledger import Ledger


async def judge_claim(claim: str, passages: Sequence[str], judge: Roles) -> Finding:
    await require_judge(judge)
    texts = [passages] if isinstance(passages, str) else passages
    sources = (Source(id=str(at), url="", title="", retrieved=now()) for at in range(len(texts)))
    ledger = Ledger()
    ids = tuple(
        ledger.add(Passage(source=source, start=0, text=text)).id
        for source, text in zip(sources, texts, strict=True)
    )
    if not (ids and claim.strip()):
        return check(claim, texts)
    paragraph = Paragraph((Sentence(text=claim, evidence=ids),))
    (case,) = await Reviewer(judge, Known(ledger, ""), "claim").cases([paragraph])
    return case.finding
