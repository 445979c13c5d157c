"""What a workflow file may hold."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from quoth.definitions import Definition, parse_yaml, validated

MAX_STEPS = 200
MAX_ITEMS = 200
MAX_ROUNDS = 50

ACTIONS = ("research", "ask", "role", "tool", "approval")
_FOR_ANY_ACTION = {"id", "if_", "for_each", "at_once", "retries", "on_failure", "carry_on"}
_KEYS = {
    "research": {*_FOR_ANY_ACTION, "timeout", "with_"},
    "ask": {*_FOR_ANY_ACTION, "timeout"},
    "role": {*_FOR_ANY_ACTION, "timeout", "task", "with_"},
    "tool": {*_FOR_ANY_ACTION, "timeout", "with_"},
    "approval": _FOR_ANY_ACTION - {"retries"},
    "then": {"if_", "else_"},
    "repeat": {"until", "at_most"},
}
_NEEDS = {"role": ("task",), "then": ("if_",), "repeat": ("at_most",)}
_OUTPUTS: dict[str, dict[str, JsonValue]] = {
    "research": {"found": False, "status": "", "report": "", "run": ""},
    "ask": {"found": False, "status": "", "sources": [], "run": ""},
    "role": {"choice": "", "sources": []},
    "tool": {"value": None},
    "approval": {},
    "for_each": {"results": []},
}

Name = Annotated[str, Field(pattern=r"^[^\W\d]\w{0,39}$")]
Condition = Annotated[str, BeforeValidator(lambda v: str(v) if isinstance(v, bool) else v)]


class FlowStep(Definition):
    """An action, a branch (`then`) or a loop (`repeat`)."""

    nulls = {"if": "", "until": "", "for_each": ""}  # noqa: RUF012

    id: Name = ""
    research: str | None = None
    ask: str | None = None
    role: str | None = None
    tool: str | None = None
    approval: str | None = None
    task: str = ""
    with_: dict[str, JsonValue] = Field(default_factory=dict, alias="with")
    if_: Condition | None = Field(None, alias="if")
    for_each: str | list[JsonValue] | None = None
    at_once: int = Field(3, ge=1, le=16)
    retries: int = Field(0, ge=0, le=10)
    timeout: float | None = Field(None, gt=0, allow_inf_nan=False)
    on_failure: tuple["FlowStep", ...] = ()
    carry_on: bool = False
    then: tuple["FlowStep", ...] | None = Field(None, min_length=1)
    else_: tuple["FlowStep", ...] = Field((), alias="else")
    repeat: tuple["FlowStep", ...] | None = Field(None, min_length=1)
    until: Condition | None = None
    at_most: int = Field(1, ge=1, le=MAX_ROUNDS)

    @property
    def kind(self) -> str:
        return next(kind for kind in _KEYS if kind in self.model_fields_set)

    @property
    def subject(self) -> str:
        """An action's topic, question, role or tool."""
        return str(getattr(self, self.kind))

    @property
    def not_run(self) -> dict[str, JsonValue]:
        return blank_outputs(self.kind if self.for_each is None else "for_each")

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = self.model_fields_set
        if len(given & _KEYS.keys()) != 1:
            raise ValueError(f"a step takes exactly one of: {', '.join(_KEYS)}")
        if strays := given - _KEYS[self.kind] - {self.kind}:
            raise ValueError(f"`{min(strays).rstrip('_')}` does not go with `{self.kind}`")
        for key in ("if_", "until", "for_each", self.kind):
            if getattr(self, key) == "":
                raise ValueError(f"`{key.rstrip('_')}` has no value")
        for key in (*_NEEDS.get(self.kind, ()), *(["id"] if self.kind in ACTIONS else [])):
            if key not in given:
                raise ValueError(f"`{self.kind}` needs `{key.rstrip('_')}`")
        return self


class Flow(Definition):
    name: str = ""
    description: str = ""
    inputs: dict[Name, JsonValue] = Field(default_factory=dict)
    """Each input's default. One with none must be given."""
    steps: tuple[FlowStep, ...] = Field(min_length=1)
    output: str | None = None


def blank_outputs(kind: str) -> dict[str, JsonValue]:
    """Return every output of such a step, as it stands if the step failed or has not run."""
    return {"ok": False, "text": "", "error": "", "private": False, **_OUTPUTS[kind]}


def parse_flow(text: str, path: Path) -> Flow:
    return validated(Flow, parse_yaml(text, path), path)


def actions_in(steps: Sequence[FlowStep]) -> Iterator[FlowStep]:
    return (step for step in steps_in(steps) if step.kind in ACTIONS)


def steps_in(steps: Sequence[FlowStep]) -> Iterator[FlowStep]:
    """Yield every action, branch and loop, in the order of the file."""
    for step in steps:
        yield step
        inner = (*(step.then or ()), *step.else_, *(step.repeat or ()), *step.on_failure)
        yield from steps_in(inner)
