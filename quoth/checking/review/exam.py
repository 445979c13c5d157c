"""A judge is believed only once it has told a true sentence from two subtly false ones."""

from datetime import UTC, datetime

from quoth.checking.review.judge import Judge
from quoth.checking.review.known import Known
from quoth.checking.review.roles import Roles
from quoth.document.reader.drafts import parse_draft
from quoth.errors import QuothError, UsageError
from quoth.records.documents import Evidence, Passage, Source
from quoth.retrieval.ledger import Ledger

_SOURCE = Source(
    id="exam", url="file:///ferry", title="Ferry notice", retrieved=datetime(2000, 1, 1, tzinfo=UTC)
)
_PASSAGE = "The ferry sails twice a day. In winter, passengers may bring a bicycle free of charge."
_ANSWERS = {
    "Bicycles travel free all year.": False,
    "There are two sailings daily.": True,
    "A jury of retired astronauts gave the ferry their highest award.": False,
}


async def has_judge(roles: Roles) -> bool:
    return roles.has_model("checker") and await roles.once("exam", lambda: _passes(roles))


async def require_judge(roles: Roles) -> None:
    if not roles.has_model("checker"):
        raise UsageError("Judging needs a chat model. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
    if not await has_judge(roles):
        raise QuothError(
            "The chat model did not tell true sentences from false ones, so it cannot judge. "
            "Run `quoth doctor`, or set QUOTH_CHECKER_MODEL to a stronger model."
        )


async def _passes(roles: Roles) -> bool:
    evidence = Evidence(id="E1", passage=Passage(source=_SOURCE, start=0, text=_PASSAGE))
    draft = parse_draft(" ".join(f"{text} [E1]" for text in _ANSWERS))
    cases = await Judge(roles, Known(Ledger([evidence]), ""), "exam").judge(draft)
    return [case.passed for case in cases or ()] == list(_ANSWERS.values())
