"""What the roles are told besides their task: preferences and lessons. Neither is evidence."""

import asyncio
from datetime import date, datetime

from quoth.records import Record
from quoth.team.context import RunContext
from quoth.team.guidance.lessons import lessons_for
from quoth.team.guidance.preferences import Preferences, read_preferences
from quoth.team.web import WebView


class Guidance(Record):
    preferences: Preferences = Preferences()
    lessons: tuple[str, ...] = ()

    @property
    def for_writing(self) -> str:
        text = self.preferences.text
        return text and f"The reader's preferences:\n{text}"

    @property
    def for_research(self) -> str:
        lessons = "".join(f"\nLesson from a similar run: {lesson}" for lesson in self.lessons)
        return (self.for_writing + lessons).strip()

    def web_view(self, reuse_after: datetime, since: date | None = None) -> WebView:
        avoid, prefer = self.preferences.avoid, self.preferences.prefer
        return WebView(reuse_after=reuse_after, since=since, avoid=avoid, prefer=prefer)


async def load_guidance(context: RunContext) -> Guidance:
    """Journalled, so that a run is resumed with the guidance that it began with."""
    workspace = context.settings.workspace

    def load() -> Guidance:
        lessons = tuple(lessons_for(workspace, context.run.topic))
        return Guidance(preferences=read_preferences(workspace.preferences), lessons=lessons)

    return await context.step(
        "coordinator", "", "guidance", None, Guidance, lambda: asyncio.to_thread(load)
    )
