"""Trying a model with one small call, made just as a run would make it."""

import time
from dataclasses import dataclass

from quoth.agent.budget import CAUTIOUS_PRICE, Budget
from quoth.agent.messages import Transcript
from quoth.agent.models import Models
from quoth.agent.policy import GaveOutError, Task
from quoth.agent.tools import Tool
from quoth.errors import QuothError, UsageError
from quoth.settings.chat import Endpoint

_SMALLEST_WINDOW = 4096
_UNPRICED = (
    "Its price is unknown, so --max-cost counts ${:g} and ${:g} for a million tokens in and out. "
    "QUOTH_MODEL_PRICE can give the real one."
).format(*CAUTIOUS_PRICE)


@dataclass(frozen=True)
class ProbeResult:
    facts: tuple[str, ...]
    worries: tuple[str, ...]


def greet(name: str) -> str:
    """Greet someone."""
    return f"Hello, {name}."


async def probe(models: Models, endpoint: Endpoint) -> ProbeResult:
    """Say how the model did. Raise QuothError, with the remedy, if it gave no reply."""
    model, started = await models.open(endpoint), time.monotonic()
    tools = [Tool.of(greet)]
    task = Task(
        "doctor", "", "Greet Ada.", tools, instructions="Use the tool.", max_turns=2, max_output=200
    )
    transcript, budget, connection = (
        Transcript(task.instructions, task.prompt),
        Budget(),
        model.connection,
    )
    try:
        # It can take a second try to learn that a server drops tools.
        for _ in range(task.max_turns):
            if (await model.reply(task, transcript, budget)).calls:
                break
    except (GaveOutError, UsageError) as error:
        from quoth.agent.chat.listing import likelier_url

        if url := await likelier_url(connection.server, endpoint.url):
            lacks = url.removeprefix(endpoint.url)
            why = f"The address {endpoint.url} lacks {lacks}. Set {endpoint.url_setting} to {url}."
            raise QuothError(why) from error
        raise QuothError(str(error)) from error
    facts = (
        f"{connection.name} at {endpoint.url} answered in {time.monotonic() - started:.1f} s.",
        f"Its context is {connection.window.tokens:,} tokens.",
        "Tools work."
        if connection.quirks.has_called and not connection.quirks.tools_as_text
        else "",
        "" if connection.prices.known else _UNPRICED,
    )
    worries = {
        "It called no tool, so quote mode's rules will do much of its work. "
        f"Set {endpoint.model_setting} to a stronger model.": not connection.quirks.has_called,
        "Its server has no working tools, so calls are written as text. "
        "See the server's recipe in docs/models.md.": connection.quirks.tools_as_text,
        "That size is assumed. "
        "Set QUOTH_CONTEXT_TOKENS to the real one.": connection.window_is_assumed,
        f"Give it at least {_SMALLEST_WINDOW:,} tokens.": connection.window.tokens
        < _SMALLEST_WINDOW,
    }
    return ProbeResult(tuple(filter(None, facts)), tuple(text for text in worries if worries[text]))
