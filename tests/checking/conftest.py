import pytest

from quoth.checking.review.known import Known
from quoth.checking.review.reviewer import Reviewer
from quoth.document.reader.drafts import parse_draft
from quoth.retrieval.ledger import Ledger
from tests.runs.conftest import assistant, assistant_with, site
from tests.support.reports import EVIDENCE
from tests.support.roles import make_team

__all__ = ["assistant", "assistant_with", "site"]


@pytest.fixture
def review(workspace):
    """Review a draft apart from any run, as it streams."""

    async def review(
        markdown, model=None, evidence=EVIDENCE, request="tidal schemes", working=(), **options
    ):
        team = make_team(workspace, model and model.url)
        known = Known(Ledger(evidence), request, working)
        async with Reviewer(team, known, "s1", **options) as reviewer:
            for end in range(0, len(markdown), 5):
                reviewer.offer(markdown[:end])
            reviewed = await reviewer.review(parse_draft(markdown))
        await team.models.aclose()
        return reviewed

    return review
