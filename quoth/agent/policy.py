"""A task, and whatever chooses its next tool calls: a chat model, or quote mode's rules."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from quoth.agent.messages import Call, Reply, Transcript
from quoth.agent.tools import Tool
from quoth.records.steps import Shortfall, Usage

PolicyKind = Literal["model", "rules"]


@dataclass(frozen=True)
class Task:
    role: str
    assignment: str
    prompt: str
    tools: Sequence[Tool]
    part: str = ""
    """The part of the role's card that applies, such as `plan`."""
    instructions: str = ""
    """`Team.work` puts the card's own before these."""
    max_turns: int = 1
    opening: Sequence[Call] = ()
    """Calls made before the first turn. The model sees their results."""
    observe: Callable[[Call, Any], str] | None = None
    """Says what the model sees of a result. Called in call order, on replay too; not if final."""
    cite: Callable[[Call, Any], str] | None = None
    """Numbers the passages that a plugin's tool returned, and says what the model sees of them."""
    text_tool: str | None = None
    """A final tool with one parameter, which takes a reply of plain text and is not offered."""
    on_text: Callable[[str], None] | None = None
    """Takes the text so far while a reply streams. A retry starts it afresh.

    With no `text_tool`, it takes the JSON arguments of the reply's first call instead.
    """
    permit: Callable[[str, Call], Awaitable[None]] | None = None
    """Raises ToolError unless a call with side effects may be made. Takes the step's key too."""
    writing: bool = False
    """Whether the task may spend the budget's reserve for writing."""
    self_contained: bool = False
    """Whether the prompt holds all that is needed, so that the tools can be taken away."""
    max_output: int = 1000
    vital: bool = False
    """Whether a wrong key or model stops the run, even if other calls have been answered."""

    @property
    def offered(self) -> list[Tool]:
        return [tool for tool in self.tools if tool.offered and tool.name != self.text_tool]


class GaveOutError(Exception):
    """The model or the budget can do no more. The message says why, and what the user can do."""

    def __init__(self, why: str, usage: Usage | None = None) -> None:
        super().__init__(why)
        self.usage = usage or Usage()
        """What was spent in vain."""

    @property
    def shortfall(self) -> Shortfall:
        return Shortfall(cause="model", message=str(self))


class OverBudgetError(GaveOutError):
    @property
    def shortfall(self) -> Shortfall:
        return Shortfall(cause="budget", message=str(self))


class Policy(Protocol):
    @property
    def kind(self) -> PolicyKind: ...

    @property
    def name(self) -> str: ...

    async def reply(self, task: Task, transcript: Transcript) -> Reply:
        """Choose what to do next, or raise GaveOutError."""

    def recall(self, reply: Reply) -> None:
        """Take note of a reply that was read back from the journal."""


@dataclass(frozen=True)
class Rules:
    """Quote mode's policy. `next_calls` reads the role's own state, and gives none to stop."""

    next_calls: Callable[[], Awaitable[Sequence[Call]]]
    kind: PolicyKind = "rules"
    name: str = "quote mode"

    async def reply(self, task: Task, transcript: Transcript) -> Reply:
        return Reply(calls=tuple(await self.next_calls()), model=self.name)

    def recall(self, reply: Reply) -> None:
        """Rules cost nothing."""
