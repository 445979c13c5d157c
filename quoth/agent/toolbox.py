"""Answering the calls of one reply: at once, each with a result that the model can act on."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from quoth.agent.messages import Call, Json, compact
from quoth.agent.policy import PolicyKind, Task
from quoth.agent.recorder import Recorder
from quoth.agent.tools import Tool
from quoth.errors import ToolError
from quoth.events import Activity, Emit

MAX_CALLS_AT_ONCE = 32
_REPEATED = "You made this call before. Do not repeat it. Its result was:\n"


@dataclass(frozen=True)
class ToolAnswer:
    call: Call
    text: str = ""
    """What the model sees."""
    value: Any = None
    failed: bool = False
    repeated: bool = False
    hands_off: bool = False


class Toolbox:
    def __init__(self, task: Task, recorder: Recorder, emit: Emit) -> None:
        self._task = task
        self._recorder = recorder
        self._emit = emit
        self._tools = {tool.name: tool for tool in task.tools}
        self._earlier: dict[str, ToolAnswer] = {}

    def hand_to(self, kind: PolicyKind) -> None:
        """Put away the tools that are not for this kind of policy, and bring out those that are."""
        self._tools = {
            tool.name: tool
            for tool in self._task.tools
            if kind == "rules" or tool.offered or tool.name == self._task.text_tool
        }

    def call_with(self, name: str, text: str) -> Call:
        """Return a call that passes `text` to a tool with one parameter."""
        parameter = next(iter(cast(Json, self._tools[name].parameters["properties"])))
        return Call(name, {parameter: text})

    async def answer(self, calls: Sequence[Call]) -> list[ToolAnswer]:
        """Answer in call order. A final call waits for the others, whose work it may hand off."""
        results = await self._run_together([call for call in calls if not self._is_final(call)])
        answers = {
            place: self._observe(call, results.get(str(call)))
            for place, call in enumerate(calls)
            if not self._is_final(call)
        }
        for place, call in enumerate(calls):
            if place not in answers and not any(each.hands_off for each in answers.values()):
                answers[place] = await self._run(call)
        ordered = [answers[place] for place in sorted(answers)]
        self._recorder.saw([answer.text for answer in ordered])
        return ordered

    async def _run_together(self, calls: Sequence[Call]) -> dict[str, ToolAnswer]:
        new = {str(call): call for call in calls if str(call) not in self._earlier}
        allowed = list(new.values())[:MAX_CALLS_AT_ONCE]
        running = [asyncio.create_task(self._run(call)) for call in allowed]
        try:
            return {str(answer.call): answer for answer in await asyncio.gather(*running)}
        finally:
            for each in running:
                each.cancel()

    async def _run(self, call: Call) -> ToolAnswer:
        try:
            tool = self._tool_for(call)
        except ToolError as error:
            await self._recorder.refusal(call, str(error))
            return _failure(call, str(error))
        self._announce(call, tool)
        try:
            value = await self._recorder.result(tool, call)
        except ToolError as error:
            return _failure(call, str(error))
        return ToolAnswer(call, value=value, hands_off=tool.final)

    def _tool_for(self, call: Call) -> Tool:
        if call.name not in self._tools:
            names = ", ".join(tool.name for tool in self._task.offered)
            advice = f"Use one of: {names}." if names else "Reply with plain text."
            raise ToolError(f"There is no tool called {call.name[:80]!r}. {advice}")
        if call.unreadable is not None:
            raise ToolError(
                "The arguments were cut off, or were not a JSON object. "
                "Call again with short, valid JSON."
            )
        return self._tools[call.name]

    def _observe(self, call: Call, result: ToolAnswer | None) -> ToolAnswer:
        if earlier := self._earlier.get(str(call)):
            return replace(earlier, call=call, text=_REPEATED + earlier.text, repeated=True)
        if result is None:
            return _failure(call, f"Make at most {MAX_CALLS_AT_ONCE} calls at once.")
        if result.failed:
            return result
        answer = self._earlier[str(call)] = replace(result, text=self._show(call, result.value))
        return answer

    def _show(self, call: Call, value: Any) -> str:
        if self._task.observe:
            return self._task.observe(call, value)
        shown = self._tools[call.name].returns.dump_python(value, mode="json")
        return shown if isinstance(shown, str) else compact(shown)

    def _is_final(self, call: Call) -> bool:
        return call.name in self._tools and self._tools[call.name].final

    def _announce(self, call: Call, tool: Tool) -> None:
        subject = next((each for each in call.arguments.values() if isinstance(each, str)), "")
        text = call.name.replace("_", " ")
        if subject and not tool.final:
            text += ": " + " ".join(subject[:100].split())
        self._emit(Activity(role=self._task.role, assignment=self._task.assignment, text=text))


def _failure(call: Call, why: str) -> ToolAnswer:
    return ToolAnswer(call, f"Error: {why}", failed=True)
