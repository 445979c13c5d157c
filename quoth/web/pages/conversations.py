"""A thread of questions and their answers."""

import asyncio
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from markupsafe import Markup

from quoth.commands.ask.threads import report_of
from quoth.errors import NotFoundError
from quoth.handoffs import Enquiry
from quoth.web.pages.answers import answer_html
from quoth.web.rendering import render
from quoth.web.running.standing import RunState
from quoth.web.services import Served

router = APIRouter()
_SHOWN = 30


@dataclass(frozen=True)
class Turn:
    run: RunState
    enquiry: Enquiry
    answer: Markup | None


@router.get("/conversations/{run}")
async def conversation(request: Request, run: str, served: Served) -> Response:
    """A long thread is shown from a little before the run's question, and leads on both ways."""
    found = await served.assistant.run(run)
    if found.kind != "ask":
        raise NotFoundError(f"Run {found.id} is not a question.")
    runs = await served.assistant.conversation(run=found.id)
    at = next((at for at, each in enumerate(runs) if each.id == found.id), 0)
    start = max(0, min(at - _SHOWN // 2, len(runs) - _SHOWN))
    turns = []
    for each in runs[start : start + _SHOWN]:
        state = await served.state(each.id)
        answer = await asyncio.to_thread(answer_html, state)
        turns.append(Turn(state, Enquiry.model_validate(each.input), answer))
    about = await asyncio.to_thread(report_of, served.assistant.library, turns[-1].enquiry)
    is_served = about and about[0].parent == served.reports.folder and about[0].exists()
    name = about[0].stem if about and is_served else None
    title = await asyncio.to_thread(served.reports.title, name) if name else "Conversation"
    return render(
        request,
        "conversation.html",
        turns=turns,
        earlier=runs[start - 1].id if start else None,
        later=runs[-1].id if start + _SHOWN < len(runs) else None,
        name=name,
        title=title,
        report=about and about[1],
    )
