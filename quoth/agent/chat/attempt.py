"""One request to a model: fitted to its window, held against the budget, and read with care."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from pydantic import ValidationError

from quoth.agent import context
from quoth.agent.budget import Budget, count_tokens
from quoth.agent.chat import prose
from quoth.agent.chat.faults import CallError, Kind
from quoth.agent.chat.link import ModelLink
from quoth.agent.chat.window import was_cut
from quoth.agent.chat.wire import Body, ChatRequest, Counts, StreamedReply, size_of_tools
from quoth.agent.chat.written_calls import calls_in, with_tools_as_text
from quoth.agent.messages import Call, Reply, Transcript
from quoth.agent.policy import GaveOutError, Task
from quoth.records import digest
from quoth.records.steps import Usage

_CHARACTERS_A_TOKEN_AT_MOST = 20
_CHARACTERS_OF_THOUGHT = 150_000


@dataclass
class Attempt:
    link: ModelLink
    task: Task
    transcript: Transcript
    budget: Budget
    usage: Usage = field(default_factory=Usage)

    async def make(self) -> Reply:
        """Return a reply that the loop can use. A CallError has taught the link what it can."""
        link, thinking = self.link, self.link.quirks.thinking_tokens
        prompt = self._prompt()
        body, said = link.body(prompt), StreamedReply()
        most = link.prices.usage(Counts(link.window.most_tokens(_size(prompt)), prompt.max_output))
        async with self.budget.hold(most, writing=self.task.writing):
            try:
                await self._send(body, prompt, said)
            except CallError as error:
                raise self._learn_from(error, body, prompt) from None
            finally:
                self._charge(prompt, said)
        self._check_prompt_was_read(prompt, said)
        reply = self._reply(said)
        link.quirks.runs_on |= link.listing.local and said.cut and bool(said.calls)
        self._check_room_to_think(said, reply, prompt, thinking)
        self._check_tools_were_seen(prompt, said, reply)
        if not (reply.text or reply.calls):
            raise CallError(Kind.GARBLED, "sent an empty reply")
        return reply

    def _prompt(self) -> ChatRequest:
        task, quirks, window = self.task, self.link.quirks, self.link.window
        output = min(task.max_output, window.tokens // 3)
        output = min(output + quirks.thinking_tokens, window.tokens // 2)
        as_text, must_call = quirks.tools_as_text, bool(task.offered) and not task.text_tool
        room = window.room(output) - size_of_tools(task.offered) - (50 if as_text else 0)
        transcript = context.fit(self.transcript, room)
        if transcript is None:
            raise GaveOutError(
                f"The context window of {self.link.name} is too small for the {task.role}'s "
                "instructions. Give the model a larger one, or correct QUOTH_CONTEXT_TOKENS."
            )
        stream = task.on_text is not None
        if as_text:
            told = with_tools_as_text(transcript, task.offered)
            return ChatRequest(told, (), output, must_be_json=must_call, stream=stream)
        # A small local model that is asked for text will call tools for minutes instead.
        rationed = self.link.listing.local and task.self_contained
        tools = () if rationed and self.transcript.turns else task.offered
        one_call = rationed or quirks.runs_on
        return ChatRequest(transcript, tools, output, must_call, one_call=one_call, stream=stream)

    async def _send(self, body: Body, prompt: ChatRequest, said: StreamedReply) -> None:
        link = self.link
        try:
            async with asyncio.timeout(link.timeout):
                await self._read(body, prompt, said)
        except TimeoutError:
            raise CallError(Kind.SLOW, f"did not finish a reply in {link.timeout:g} s") from None
        if not said.finished:
            what = (
                "stopped in the middle of a reply" if said.text else "sent a reply with no message"
            )
            raise CallError(Kind.GARBLED, what)

    async def _read(self, body: Body, prompt: ChatRequest, said: StreamedReply) -> None:
        reader, shown = self.link.dialect.reader(said), ""
        async with aclosing(self.link.server.post(self.link.dialect.path, body)) as pieces:
            async for piece in pieces:
                try:
                    reader.read(piece)
                except ValidationError:
                    raise CallError(Kind.GARBLED, "sent a reply of the wrong shape") from None
                if not said.finished and _runs_away(said, prompt):
                    raise CallError(Kind.GARBLED, "wrote on far past its limit")
                if self.task.on_text and (text := self._so_far(said)) != shown:
                    self.task.on_text(shown := text)

    def _so_far(self, said: StreamedReply) -> str:
        return prose.prose_so_far(said.text) if self.task.text_tool else said.arguments

    def _charge(self, prompt: ChatRequest, said: StreamedReply) -> None:
        if said.counts or said.written or said.finished:
            counts = said.counts or Counts(_size(prompt), 0)
            counts = replace(counts, output=counts.output or count_tokens(said.written))
            self.usage = self.link.prices.usage(counts)
            self.budget.charge(self.usage, writing=self.task.writing)

    def _learn_from(self, error: CallError, body: Body, prompt: ChatRequest) -> CallError:
        if error.kind is Kind.OVERFLOW:
            self.link.window.overflowed(_size(prompt), prompt.max_output, error.stated_window)
        elif error.kind is Kind.REJECTED and self.link.quirks.learn(error, body):
            error.kind = Kind.ADAPTED
        return error

    def _check_prompt_was_read(self, prompt: ChatRequest, said: StreamedReply) -> None:
        if said.counts is None:
            return
        if was_cut("\n".join(context.texts_of(prompt.transcript)), said.counts.input):
            self.link.window.cut_at(said.counts.input)
            raise CallError(Kind.OVERFLOW, f"read only {said.counts.input:,} tokens of the prompt")
        self.link.window.counted(_size(prompt), said.counts.input)

    def _check_room_to_think(
        self, said: StreamedReply, reply: Reply, prompt: ChatRequest, tried: int
    ) -> None:
        thought = said.thought or prose.thinks(said.text)
        speechless = not (reply.text or reply.calls) and (thought or not said.text)
        starved = said.cut and (speechless or (thought and not tried))
        can_grow = prompt.max_output < self.link.window.tokens // 2
        if starved and can_grow and self.link.quirks.think_more(tried):
            raise CallError(Kind.ADAPTED, "spent its whole reply on thinking")
        if thought:
            self.link.quirks.think_more(0)

    def _check_tools_were_seen(
        self, prompt: ChatRequest, said: StreamedReply, reply: Reply
    ) -> None:
        """A server whose template has no place for tools drops them without a word."""
        quirks = self.link.quirks
        quirks.has_called |= bool(reply.calls)
        if prompt.must_call and reply.text and not quirks.has_called:
            quirks.silences += 1
            unseen = (
                said.counts and said.counts.input < _size(prompt) - size_of_tools(prompt.tools) / 2
            )
            if unseen or quirks.silences > 1:
                quirks.tools_as_text = True
                raise CallError(Kind.ADAPTED, "did not see the tools")

    def _reply(self, said: StreamedReply) -> Reply:
        text, calls = prose.prose(said.text), said.calls
        if not calls and self.task.offered:
            written = prose.without_thinking(said.text)
            calls = calls_in(written, self.task.offered, self.transcript.material)
            text = "" if calls else text
        text = prose.whole_sentences(text) if said.cut else text
        return Reply(
            text=text,
            calls=self._named(calls),
            raw=said.text if said.text.strip() != text else "",
            cut=said.cut,
            echo=said.echo,
            model=self.link.name,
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


def _runs_away(said: StreamedReply, prompt: ChatRequest) -> bool:
    # Some servers leave thinking out of the limit.
    most = prompt.max_output * _CHARACTERS_A_TOKEN_AT_MOST
    spoken = len(said.text) + len(said.arguments)
    return spoken > most or len(said.reasoning) > most + _CHARACTERS_OF_THOUGHT
