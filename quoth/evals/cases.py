"""What a file of cases may hold, and what an evaluation is asked to do."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from quoth.definitions import Definition, Texts, read_json, validated
from quoth.errors import UsageError
from quoth.handoffs import Limits
from quoth.records import Names, Record

MAX_CASES = 2000

Task = Annotated[Literal["plan", "section", "answer"], BeforeValidator(lambda v: str(v).lower())]


class Case(Definition):
    ignored = ("id", "note", "comment", "description")
    nulls = {"expect_tool": ()}  # noqa: RUF012

    input: str = Field(pattern=r"\S")
    name: str = ""
    role: str | None = None
    """None is a plain assistant that has every tool for custom roles, and every added one."""
    task: Task = "section"
    evidence: Texts | None = None
    """The passages that the role is given, or that its searches find in place of the web's."""
    results: dict[str, str] = Field(default_factory=dict)
    """What a tool returns, in place of being run."""
    max_turns: int | None = Field(None, ge=1, le=100)
    max_output: int | None = Field(None, ge=1)
    expect_tool: Names | None = None
    expect_args: dict[str, JsonValue] = Field(default_factory=dict)
    expect_contains: Texts = ()

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if self.expect_args and not self.expect_tool:
            raise ValueError("`expect_args` needs `expect_tool`")
        if self.expect_tool is None and not any(map(str.strip, self.expect_contains)):
            raise ValueError("it expects nothing. Add `expect_tool` or `expect_contains`")
        return self


class _File(Definition):
    ignored = ("$schema", "name", "description")

    cases: tuple[Case, ...] = Field(min_length=1, max_length=MAX_CASES)


class Setup(Record):
    """What differs from the workspace as it is."""

    cards: Path | None = None
    descriptions: dict[str, str] = Field(default_factory=dict)
    model: str | None = None
    label: str = "current"


class Trial(Limits):
    cases: tuple[dict[str, Any], ...]
    setups: tuple[Setup, ...]
    threshold: float


def read_cases(path: Path) -> tuple[Case, ...]:
    data = read_json(path)
    return validated(_File, {"cases": data} if isinstance(data, list) else data, path).cases


def read_descriptions(path: Path) -> dict[str, str]:
    data = read_json(path)
    if not (data and isinstance(data, dict) and all(isinstance(v, str) for v in data.values())):
        raise UsageError(f'{path} must map tools to descriptions, like {{"search": "Find..."}}.')
    return data
