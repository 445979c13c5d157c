"""Questions to the archive, and conversations with a report."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from quoth.assistant.runs import RunMethods
from quoth.events import Emit, ignore
from quoth.handoffs import Result, Run


class AskMethods(RunMethods):
    async def ask(
        self,
        question: str,
        *,
        after: str | None = None,
        about: str | Path | None = None,
        source: str | Sequence[str] | None = None,
        on_event: Emit = ignore,
    ) -> Result:
        """Answer from past research alone.

        `after` is the run of the answer that this follows, and `about` a report's name or path.
        With `source`, only sources that have it in their address or path may answer.
        """
        run = await self.submit_ask(question, after=after, about=about, source=source)
        return await self.resume(run.id, on_event=on_event)

    async def submit_ask(
        self,
        question: str,
        *,
        after: str | None = None,
        about: str | Path | None = None,
        source: str | Sequence[str] | None = None,
    ) -> Run:
        from quoth.commands.ask.threads import make_enquiry

        given = (self.library, question, after, about, source)
        enquiry = await asyncio.to_thread(make_enquiry, *given)
        return await self._queue("ask", enquiry.question, enquiry)

    async def conversation(
        self, about: str | Path | None = None, *, run: str | None = None
    ) -> list[Run]:
        """Return the questions on a report, or those in the thread of `run`, oldest first."""
        from quoth.commands.ask.threads import conversation

        return await asyncio.to_thread(conversation, self.library, about, run)
