"""The researcher: from one assignment to the passages that answer it."""

import asyncio

from quoth.agent.loop import Rules
from quoth.agent.policy import Task
from quoth.handoffs import Assignment, Findings
from quoth.retrieval.models.embedder import Embedder
from quoth.retrieval.pages import pages_of
from quoth.team.answerable import answers
from quoth.team.reading import Collection
from quoth.team.researcher.effort import EFFORTS, TOPPING_UP
from quoth.team.researcher.previews import Previews
from quoth.team.researcher.read_pages import ReadPages
from quoth.team.researcher.rules import Routine
from quoth.team.researcher.tools import ResearchTools
from quoth.team.roles import Team

_MAX_CHARACTERS_SHOWN = 600
_MAX_OUTPUT_TOKENS = 400
_MOSTLY_REMEMBERED = 0.6
"""The share of the ranking's weight that memory's pages must keep against the first results."""


async def research(
    assignment: Assignment, collection: Collection, team: Team, embedder: Embedder | None
) -> Findings:
    """Work from the assignment alone, so that this can run on another machine."""
    question, recalled = assignment.question.question, assignment.recalled
    relevant = bool(recalled) and await asyncio.to_thread(answers, question, recalled, embedder)
    remembered = pages_of(recalled if relevant else ())

    only_memory = bool(recalled) and assignment.scope == "sources"
    if only_memory or (relevant and assignment.depth != "deep"):
        desk = ReadPages(assignment, collection, embedder, remembered)
        kit = ResearchTools(desk, Previews(desk), TOPPING_UP)
        findings = await _work(kit, team, f"{assignment.id}-memory", use_model=False)
        if not desk.urls if only_memory else await desk.remembered() >= _MOSTLY_REMEMBERED:
            return findings
        # Memory fell short, so the search goes exactly as it would with none.
        desk = ReadPages(assignment, collection, embedder, (), reserve=remembered)
    else:
        desk = ReadPages(assignment, collection, embedder, remembered)
    kit = ResearchTools(desk, Previews(desk), EFFORTS[assignment.depth])
    return await _work(kit, team, assignment.id, use_model=True)


async def _work(kit: ResearchTools, team: Team, name: str, *, use_model: bool) -> Findings:
    routine = Routine(kit)
    task = Task(
        role="researcher",
        assignment=name,
        prompt=_prompt(kit.desk.assignment),
        tools=kit.tools(),
        opening=routine.opening(),
        observe=kit.previews.observe,
        max_output=_MAX_OUTPUT_TOKENS,
    )
    findings = (await team.work(task, Rules(routine.next_calls), use_model=use_model)).handoff
    return findings if isinstance(findings, Findings) else await kit.submit_findings()


def _prompt(assignment: Assignment) -> str:
    topic, question = assignment.topic, assignment.question.question
    lines = [f"Topic: {topic[:_MAX_CHARACTERS_SHOWN]}", assignment.guidance]
    if question != topic:
        lines.append(f"Your question: {question[:_MAX_CHARACTERS_SHOWN]}")
    return "\n".join(filter(None, lines))
