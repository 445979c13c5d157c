"""Trying a model with one small call, made just as a run would make it."""

import time
from dataclasses import dataclass

from quoth.agent.budget import Budget
from quoth.agent.messages import Transcript
from quoth.agent.models import Models
from quoth.agent.policy import GaveOutError, Task
from quoth.agent.tools import Tool
from quoth.errors import QuothError
from quoth.settings.chat import Endpoint

_SMALLEST_WINDOW = 4096


@dataclass(frozen=True)
class Probed:
    facts: tuple[str, ...]
    worries: tuple[str, ...]


def greet(name: str) -> str:
    """Greet someone."""
    return f"Hello, {name}."


async def probe(models: Models, endpoint: Endpoint) -> Probed:
    """Say how the model did. Raise QuothError, with the remedy, if it gave no reply."""
    model, started = await models.open(endpoint), time.monotonic()
    tools = [Tool.of(greet)]
    task = Task(
        "doctor", "", "Greet Ada.", tools, instructions="Use the tool.", max_turns=2, max_output=200
    )
    transcript, budget, link = Transcript(task.instructions, task.prompt), Budget(), model.link
    try:
        # It can take a second try to learn that a server drops tools.
        for _ in range(task.max_turns):
            if (await model.reply(task, transcript, budget)).calls:
                break
    except GaveOutError as error:
        raise QuothError(str(error)) from error
    facts = (
        f"{link.name} at {endpoint.url} answered in {time.monotonic() - started:.1f} s.",
        f"Its context is {link.window.tokens:,} tokens.",
        "Tools work." if link.quirks.has_called and not link.quirks.tools_as_text else "",
        "" if link.prices.known else "Its price is unknown; QUOTH_MODEL_PRICE can give it.",
    )
    worries = {
        "It called no tool, so quote mode's rules will do much of its work. "
        f"Set {endpoint.model_setting} to a stronger model.": not link.quirks.has_called,
        "Its server has no working tools, so calls are written as text. "
        "See the server's recipe in docs/models.md.": link.quirks.tools_as_text,
        "That size is assumed. Set QUOTH_CONTEXT_TOKENS to the real one.": link.window_is_assumed,
        f"Give it at least {_SMALLEST_WINDOW:,} tokens.": link.window.tokens < _SMALLEST_WINDOW,
    }
    return Probed(tuple(filter(None, facts)), tuple(text for text in worries if worries[text]))
