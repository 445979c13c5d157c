"""Queries for the claims that found no source. Nothing but the draft's own words shapes them."""

import re
from collections.abc import Sequence
from typing import Any

from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.commands.cite.statements import Statement
from quoth.retrieval.queries import keywords, proper_names
from quoth.sources.search.searcher import sendable
from quoth.team.roles import Team

_MOST_KEYWORDS = 12
_TOKENS_A_QUERY = 40
_AMOUNT = re.compile(r"(?!(?:19|20)\d\d$)[\d.,]+[a-z]{0,2}")


def keyword_query(statement: Statement[Any]) -> str:
    """Amounts are left out: they are the likeliest to be secret, and to be wrong."""
    subject = [] if proper_names(statement.claim) else keywords(statement.heading)
    own = (it for it in (*subject, *keywords(statement.claim)) if not _AMOUNT.fullmatch(it))
    return sendable(" ".join(list(dict.fromkeys(own))[:_MOST_KEYWORDS]))


async def written_queries(team: Team, statements: Sequence[Statement[Any]]) -> list[str]:
    """Return the chat model's query for each, which is empty where it gave none."""

    def submit_queries(queries: list[str]) -> dict[int, str]:
        """Give a line for each <number>: the number, and then its query."""
        lines = (re.fullmatch(r"\W*(\d{1,4})\W+(.+)", line.strip()) for line in queries)
        return {int(line[1]): sendable(line[2]) for line in lines if line}

    prompt = "\n".join(
        f"<{number}> {each.claim} (Under: {each.heading}. After: {each.before})"
        for number, each in enumerate(statements, start=1)
    )
    tools, limit = [Tool.of(submit_queries, final=True)], 200 + _TOKENS_A_QUERY * len(statements)
    task = Task("editor", "draft", prompt, tools, part="queries", writing=True, max_output=limit)
    written = (await team.work(task)).handoff or {}
    return [written.get(number, "") for number in range(1, len(statements) + 1)]
