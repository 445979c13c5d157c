"""A role's conversation, in a form that belongs to no provider."""

import json
from dataclasses import dataclass, field, replace

from pydantic import Field, JsonValue

from quoth.records import Record
from quoth.records.steps import Usage

Json = dict[str, JsonValue]


def compact(value: object) -> str:
    """Return JSON with no spare characters, since a model pays to read each one."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Json
    id: str = ""
    unreadable: str | None = None
    """What the model sent as arguments, if that was no JSON object. It is never sent back."""
    echo: Json = field(default_factory=dict)
    """The provider's own fields, which it wants to see again."""

    def __str__(self) -> str:
        """The same text for the same call, whatever its id and the order of its arguments."""
        return f"{self.name}({compact(dict(sorted(self.arguments.items())))})"


class Reply(Record):
    text: str = ""
    """With no thinking, no tool calls and no half sentence."""
    calls: tuple[Call, ...] = ()
    raw: str = ""
    """What the model really wrote, if that is not `text`."""
    cut: bool = False
    """Whether the model ran into its limit of output."""
    echo: Json = Field(default_factory=dict)
    """The provider's own fields, which it wants to see again."""
    model: str = ""
    usage: Usage = Usage()


@dataclass(frozen=True)
class Turn:
    """A reply and what came of it. Its calls and their results are kept or dropped together."""

    reply: Reply
    results: tuple[str, ...] = ()
    """One for each call."""
    remark: str = ""
    """What the loop has to say besides."""

    @property
    def exchanges(self) -> list[tuple[Call, str]]:
        return list(zip(self.reply.calls, self.results, strict=True))


@dataclass(frozen=True)
class Transcript:
    instructions: str
    prompt: str
    briefing: tuple[str, ...] = ()
    """Calls made for the model before its first turn, and turns that have been summarised.

    They are told as text, because some providers refuse a call that they did not sign.
    """
    turns: tuple[Turn, ...] = ()

    @property
    def opening(self) -> str:
        return "\n\n".join((self.prompt, *self.briefing))

    @property
    def material(self) -> str:
        """All that came from pages, files and tools."""
        return "\n".join((self.opening, *(text for turn in self.turns for text in turn.results)))

    def after(self, turn: Turn) -> "Transcript":
        return replace(self, turns=(*self.turns, turn))


def result_as_text(call: Call, result: str) -> str:
    """Return a call and its result as plain text."""
    return f"Result of {call}:\n{result}"
