"""Choosing the chat model."""

from fastapi import APIRouter

from quoth.settings.providers import ModelChoice, ModelSetup
from quoth.web.projects import Opened
from quoth.web.services import Served

router = APIRouter(tags=["setup"])


@router.post("/setup")
async def setup(body: ModelChoice, served: Served, projects: Opened) -> ModelSetup:
    """Try a chat model, and save it for later runs. No reply ever holds a key."""
    key = body.key.get_secret_value() if body.key else ""
    done = await served.assistant.setup(body.url, body.model or "", key)
    projects.reconfigure(served.assistant.settings)
    return done
