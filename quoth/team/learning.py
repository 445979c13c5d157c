"""Keeping what a run teaches about where and how to search."""

import asyncio
from collections.abc import Sequence

from quoth.team.context import RunContext
from quoth.team.editor.material import Material
from quoth.team.fieldwork import Fieldwork
from quoth.team.guidance.lessons import draw_lessons, record_lessons


async def learn(
    context: RunContext, material: Material, fieldwork: Fieldwork, answered: Sequence[bool]
) -> None:
    """A run on the user's files teaches nothing: its lesson would shape web queries."""
    brief = material.brief
    if brief.sources or brief.my_files or fieldwork.search_failure or context.shortfall:
        return
    outcomes = list(zip(material.plan.questions, answered, strict=True))
    lessons = draw_lessons(
        [question for question, found in outcomes if found],
        [question for question, found in outcomes if not found],
        fieldwork.skipped,
        material.guidance.lessons,
    )

    async def record() -> list[str]:
        workspace = context.library.workspace
        await asyncio.to_thread(record_lessons, workspace, brief.topic, lessons, material.today)
        return lessons

    if lessons:
        await context.step("note-taker", "lessons", "record_lesson", None, list[str], record)
