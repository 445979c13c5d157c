"""One model on one server, and all that we have learned about the two."""

import asyncio
from dataclasses import replace

from quoth.agent.budget import USUAL_CONTEXT_TOKENS
from quoth.agent.chat.completions import Completions
from quoth.agent.chat.faults import CallError, Failure
from quoth.agent.chat.listing import ModelListing, look_up
from quoth.agent.chat.prices import Prices
from quoth.agent.chat.quirks import ServerQuirks
from quoth.agent.chat.responses import Responses
from quoth.agent.chat.server import ChatServer
from quoth.agent.chat.window import Window
from quoth.agent.chat.wire import Body, ChatRequest, Dialect
from quoth.settings.chat import OPENAI_URL, ROLES, ChatSettings, Endpoint


class ModelConnection:
    def __init__(
        self, endpoint: Endpoint, settings: ChatSettings, server: ChatServer, listing: ModelListing
    ) -> None:
        on_openai = settings.api == "auto" and endpoint.url == OPENAI_URL
        self.endpoint = endpoint
        self.server = server
        self.listing = listing
        self.name = listing.model
        self.dialect: Dialect = (
            Responses() if on_openai or settings.api == "responses" else Completions()
        )
        self.prices = _prices(endpoint, settings, listing)
        stated = settings.context_tokens or listing.context_tokens or self.prices.context_tokens
        self.window = Window(stated or USUAL_CONTEXT_TOKENS)
        self.window_is_assumed = stated is None
        self.quirks = ServerQuirks(tools_as_text=settings.api == "text")
        self.concurrency = settings.concurrency or (1 if listing.local else 8)
        self.timeout = settings.timeout or (900.0 if listing.local else 180.0)
        self._settings = settings
        if on_openai:
            self.quirks.think_more(0)

    @classmethod
    async def open(cls, endpoint: Endpoint, settings: ChatSettings) -> "ModelConnection":
        # Loading certificates and the price list would each hold up the event loop.
        server = await asyncio.to_thread(ChatServer, endpoint)
        return await asyncio.to_thread(
            cls, endpoint, settings, server, await look_up(server, endpoint)
        )

    def learn(self, error: CallError, sent: Body) -> bool:
        """Change how the server is asked, if its refusal says how. Return whether it did."""
        if self._settings.api == "auto" and "messages" in sent and error.wants_responses:
            if not isinstance(self.dialect, Responses):
                self.dialect, self.quirks = Responses(), ServerQuirks()
                self.quirks.think_more(0)
            return True
        return error.kind is Failure.REJECTED and self.quirks.learn(error, sent)

    def body(self, prompt: ChatRequest) -> Body:
        effort = self._settings.reasoning_effort
        chosen: Body = {"model": self.name, "temperature": self._settings.temperature}
        if isinstance(self.dialect, Responses):
            chosen["reasoning"] = effort and {"effort": effort}
        else:
            chosen["reasoning_effort"] = effort
        return self.quirks.apply(chosen | self.dialect.body(prompt))


def _prices(endpoint: Endpoint, settings: ChatSettings, listing: ModelListing) -> Prices:
    """One price cannot be right for several models: a free one's must not cover a paid one."""
    listed = Prices(listing.model, endpoint.url, None)
    if listing.local or listing.free:
        return replace(listed, own=(0, 0))
    others = filter(None, map(settings.endpoint, ROLES))
    several = any((each.url, each.model) != (endpoint.url, endpoint.model) for each in others)
    return listed if several and listed.known else replace(listed, own=settings.price)
