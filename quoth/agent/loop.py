"""The one tool loop. Roles differ only in their task, their tools and their policies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from quoth.agent.messages import Call, Reply, Transcript, Turn, result_as_text
from quoth.agent.policy import GaveOutError, Policy, PolicyKind, Rules, Task
from quoth.agent.recorder import Recorder
from quoth.agent.toolbox import ToolAnswer, Toolbox
from quoth.events import Emit
from quoth.records.steps import Journal, Shortfall

__all__ = ["Outcome", "Policy", "Rules", "Task", "run_loop"]

_MAX_TURNS_OF_RULES = 50
_MAX_TURNS_REPEATING = 2
_MAX_TURNS_FRUITLESS = 3


@dataclass(frozen=True)
class Outcome:
    handoff: Any
    """The result of a final tool, or None if no policy got that far."""
    policy: PolicyKind
    shortfall: Shortfall | None
    """Why the model or the budget gave out, if one did."""
    stopped: str


async def run_loop(task: Task, policies: Sequence[Policy], journal: Journal, emit: Emit) -> Outcome:
    """Let each policy in order work on the task, with the same tools, until one hands off."""
    recorder = Recorder(task, journal)
    loop = _Loop(task, recorder, Toolbox(task, recorder, emit))
    await loop.open()
    outcome = Outcome(None, "rules", None, "there is no model")
    for policy in policies:
        shortfall = outcome.shortfall
        try:
            stopped = await loop.follow(policy)
        except GaveOutError as error:
            stopped, shortfall = str(error), error.shortfall
        await recorder.stop(policy, stopped)
        outcome = Outcome(loop.handoff and loop.handoff.value, policy.kind, shortfall, stopped)
        if loop.handoff:
            break
    return outcome


class _Loop:
    def __init__(self, task: Task, recorder: Recorder, toolbox: Toolbox) -> None:
        self._task = task
        self._recorder = recorder
        self._toolbox = toolbox
        self._transcript = Transcript(task.instructions, task.prompt)
        self.handoff: ToolAnswer | None = None

    async def open(self) -> None:
        answers = await self._toolbox.answer(self._task.opening)
        briefing = tuple(result_as_text(answer.call, answer.text) for answer in answers)
        self._transcript = replace(self._transcript, briefing=briefing)

    async def follow(self, policy: Policy) -> str:
        """Take turns as the policy directs, and return why they stopped."""
        limit = self._task.max_turns if policy.kind == "model" else _MAX_TURNS_OF_RULES
        repeating = fruitless = 0
        self._toolbox.hand_to(policy.kind)
        for turns_left in reversed(range(limit)):
            reply = await self._recorder.reply(policy, self._transcript)
            if policy.kind == "rules" and not reply.calls:
                return "had nothing more to do"
            answers = await self._toolbox.answer(reply.calls or self._text_as_call(reply))
            self.handoff = next((answer for answer in answers if answer.hands_off), None)
            if self.handoff:
                return f"finished with {self.handoff.call.name}"
            self._transcript = self._transcript.after(self._turn(reply, answers, turns_left))
            repeating += bool(answers) and all(answer.repeated for answer in answers)
            fruitless = fruitless + 1 if all(answer.failed for answer in answers) else 0
            if repeating == _MAX_TURNS_REPEATING:
                return "kept repeating its calls"
            if fruitless == _MAX_TURNS_FRUITLESS:
                return f"made no valid call in {fruitless} turns"
        return f"reached its limit of {limit} turns"

    def _text_as_call(self, reply: Reply) -> list[Call]:
        name = self._task.text_tool
        return [self._toolbox.call_with(name, reply.text)] if name and reply.text else []

    def _turn(self, reply: Reply, answers: Sequence[ToolAnswer], turns_left: int) -> Turn:
        results = tuple(answer.text for answer in answers)
        if not reply.calls:
            return Turn(reply, remark=results[0] if results else f"Use a tool. {self._finish()}")
        return Turn(reply, results, f"Last turn. {self._finish()}" if turns_left == 1 else "")

    def _finish(self) -> str:
        if self._task.text_tool:
            return "To finish, reply with your text."
        finals = " or ".join(tool.name for tool in self._task.offered if tool.final)
        return f"To finish, call {finals}."
