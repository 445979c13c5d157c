"""One request to a model: fitted to its window, held against the budget, and read with care."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from pydantic import ValidationError

from quoth.agent import context
from quoth.agent.budget import Budget, count_tokens
from quoth.agent.chat import prose
from quoth.agent.chat.connection import ModelConnection
from quoth.agent.chat.faults import CallError, Failure
from quoth.agent.chat.window import was_cut
from quoth.agent.chat.wire import Body, ChatRequest, StreamedReply, TokenCounts, size_of_tools
from quoth.agent.chat.written_calls import calls_in, with_tools_as_text
from quoth.agent.messages import Call, Reply, Transcript
from quoth.agent.policy import GaveOutError, Task
from quoth.records import digest
from quoth.records.steps import Usage

_CHARACTERS_A_TOKEN_AT_MOST = 20
_TOKENS_AN_ESTIMATE_AT_MOST = 2
_CHARACTERS_OF_THOUGHT = 150_000


@dataclass
class Attempt:
    connection: ModelConnection
    task: Task
    transcript: Transcript
    budget: Budget
    usage: Usage = field(default_factory=Usage)

    def __post_init__(self) -> None:
        # Another call may change the connection's dialect while this one is under way.
        self._dialect = self.connection.dialect

    async def make(self) -> Reply:
        """Return a reply that the loop can use. A CallError has already been learned from."""
        connection, thinking = self.connection, self.connection.quirks.thinking_tokens
        prompt = self._prompt()
        body, received = connection.body(prompt), StreamedReply()
        most = connection.prices.usage(
            TokenCounts(connection.window.most_tokens(_size(prompt)), prompt.max_output)
        )
        async with self.budget.hold(most, writing=self.task.writing):
            try:
                await self._send(body, prompt, received)
            except CallError as error:
                raise self._learn_from(error, body, prompt) from None
            finally:
                self._charge(prompt, received)
        self._check_prompt_was_read(prompt, received)
        reply = self._reply(received)
        connection.quirks.piles_up_calls |= (
            connection.listing.local and received.cut and bool(received.calls)
        )
        self._check_room_to_think(received, reply, prompt, thinking)
        self._check_tools_were_seen(prompt, received, reply)
        if not (reply.text or reply.calls):
            raise CallError(Failure.GARBLED, "sent an empty reply")
        return reply

    def _prompt(self) -> ChatRequest:
        task, quirks, window = self.task, self.connection.quirks, self.connection.window
        output = min(task.max_output, window.tokens // 3)
        output = min(output + quirks.thinking_tokens, window.tokens // 2)
        as_text, must_call = quirks.tools_as_text, bool(task.offered) and not task.text_tool
        room = window.room(output) - size_of_tools(task.offered) - (50 if as_text else 0)
        transcript = context.fit(self.transcript, room)
        if transcript is None:
            raise GaveOutError(
                f"The context window of {self.connection.name} is too small for the {task.role}'s "
                "instructions. Give the model a larger one, or correct QUOTH_CONTEXT_TOKENS."
            )
        stream = task.on_text is not None
        if as_text:
            rewritten = with_tools_as_text(transcript, task.offered)
            return ChatRequest(rewritten, (), output, must_be_json=must_call, stream=stream)
        # A small local model that is asked for text will call tools for minutes instead.
        rationed = self.connection.listing.local and task.self_contained
        tools = () if rationed and self.transcript.turns else task.offered
        one_call = rationed or quirks.piles_up_calls
        return ChatRequest(transcript, tools, output, must_call, one_call=one_call, stream=stream)

    async def _send(self, body: Body, prompt: ChatRequest, received: StreamedReply) -> None:
        connection = self.connection
        try:
            async with asyncio.timeout(connection.timeout):
                await self._read(body, prompt, received)
        except TimeoutError:
            raise CallError(
                Failure.SLOW, f"did not finish a reply in {connection.timeout:g} s"
            ) from None
        if received.filtered:
            raise CallError(Failure.FILTERED, "was stopped by a content filter")
        if not received.finished:
            what = (
                "stopped in the middle of a reply"
                if received.text
                else "sent a reply with no message"
            )
            raise CallError(Failure.GARBLED, what)

    async def _read(self, body: Body, prompt: ChatRequest, received: StreamedReply) -> None:
        reader, shown = self._dialect.reader(received), ""
        async with aclosing(self.connection.server.post(self._dialect.path, body)) as pieces:
            async for piece in pieces:
                try:
                    reader.read(piece)
                except ValidationError:
                    raise CallError(Failure.GARBLED, "sent a reply of the wrong shape") from None
                if not received.finished and _runs_away(received, prompt):
                    raise CallError(Failure.GARBLED, "wrote on far past its limit")
                if self.task.on_text and (text := self._so_far(received)) != shown:
                    self.task.on_text(shown := text)

    def _so_far(self, received: StreamedReply) -> str:
        return prose.prose_so_far(received.text) if self.task.text_tool else received.arguments

    def _charge(self, prompt: ChatRequest, received: StreamedReply) -> None:
        if received.counts or received.written or received.finished:
            counts = received.counts or TokenCounts(_size(prompt), 0)
            counts = replace(counts, output=counts.output or count_tokens(received.written))
            self.usage = self.connection.prices.usage(counts)
            self.budget.charge(self.usage, writing=self.task.writing)

    def _learn_from(self, error: CallError, body: Body, prompt: ChatRequest) -> CallError:
        if error.kind is Failure.OVERFLOW:
            self.connection.window.overflowed(_size(prompt), prompt.max_output, error.stated_window)
        elif self.connection.learn(error, body):
            error.kind = Failure.ADAPTED
        return error

    def _check_prompt_was_read(self, prompt: ChatRequest, received: StreamedReply) -> None:
        if received.counts is None:
            return
        if was_cut("\n".join(context.texts_of(prompt.transcript)), received.counts.input):
            self.connection.window.cut_at(received.counts.input)
            raise CallError(
                Failure.OVERFLOW, f"read only {received.counts.input:,} tokens of the prompt"
            )
        self.connection.window.counted(_size(prompt), received.counts.input)

    def _check_room_to_think(
        self, received: StreamedReply, reply: Reply, prompt: ChatRequest, tried: int
    ) -> None:
        thought = received.thought or prose.thinks(received.text)
        speechless = not (reply.text or reply.calls) and (thought or not received.text)
        # Hidden thinking shows only as output that the words cannot account for.
        words = prose.without_thinking(received.spoken)
        hidden = self.usage.output_tokens - _TOKENS_AN_ESTIMATE_AT_MOST * count_tokens(words)
        crowded = hidden > max(tried, prompt.max_output // 4)
        starved = received.cut and (speechless or crowded or (thought and not tried))
        can_grow = prompt.max_output < self.connection.window.tokens // 2
        if starved and can_grow and self.connection.quirks.think_more(tried):
            raise CallError(Failure.ADAPTED, "spent its whole reply on thinking")
        if thought:
            self.connection.quirks.think_more(0)

    def _check_tools_were_seen(
        self, prompt: ChatRequest, received: StreamedReply, reply: Reply
    ) -> None:
        """A server whose template has no place for tools drops them without a word."""
        quirks = self.connection.quirks
        quirks.has_called |= bool(reply.calls)
        if prompt.must_call and reply.text and not quirks.has_called:
            quirks.missed_calls += 1
            unseen = (
                received.counts
                and received.counts.input < _size(prompt) - size_of_tools(prompt.tools) / 2
            )
            if unseen or quirks.missed_calls > 1:
                quirks.tools_as_text = True
                raise CallError(Failure.ADAPTED, "did not see the tools")

    def _reply(self, received: StreamedReply) -> Reply:
        text, calls = prose.prose(received.text), received.calls
        if not calls and self.task.offered:
            written = prose.without_thinking(received.text)
            calls = calls_in(written, self.task.offered, self.transcript.material)
            text = "" if calls else text
        text = prose.whole_sentences(text) if received.cut else text
        return Reply(
            text=text,
            calls=self._named(calls),
            raw=received.text if received.text.strip() != text else "",
            cut=received.cut,
            echo=received.echo,
            model=self.connection.name,
        )

    def _named(self, calls: list[Call]) -> tuple[Call, ...]:
        """Give each call its own id. The strictest server wants nine letters and digits."""
        distinct = len({call.id for call in calls} - {""}) == len(calls)
        turn = str(len(self.transcript.turns))
        return tuple(
            replace(
                call,
                id=call.id if distinct else digest(turn, str(place))[:9],
                arguments=prose.without_thinking_within(call.arguments),
            )
            for place, call in enumerate(calls)
        )


def _size(prompt: ChatRequest) -> int:
    return context.size_of(prompt.transcript) + size_of_tools(prompt.tools)


def _runs_away(received: StreamedReply, prompt: ChatRequest) -> bool:
    # Some servers leave thinking out of the limit.
    most = prompt.max_output * _CHARACTERS_A_TOKEN_AT_MOST
    spoken = len(received.text) + len(received.arguments)
    return spoken > most or len(received.reasoning) > most + _CHARACTERS_OF_THOUGHT
