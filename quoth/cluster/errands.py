"""What a coordinator asks of a worker, and what comes back."""

from typing import Literal

from pydantic import Field

from quoth.handoffs import Assignment, Findings
from quoth.records import Record
from quoth.records.steps import Shortfall, Step
from quoth.team.reading import FetchedPages
from quoth.team.web import WebView


class Ticket(Record):
    """All that waits in the workers' queue. The errand itself is handed over on request."""

    home: str = Field(pattern=r"^[0-9a-f]{1,32}$")
    errand: str = Field(pattern=r"^[0-9a-f]{1,32}$")
    version: str


class WorkerBudget(Record):
    """What a worker must know of the run's budget. Tokens and money are asked for call by call."""

    seconds: float
    seconds_to_read: float
    out_of_time: str


class Research(Record):
    kind: Literal["research"] = "research"
    assignment: Assignment
    instructions: str
    tools: tuple[str, ...]
    descriptions: dict[str, str]
    max_turns: int = Field(ge=1, le=100)
    allowance: WorkerBudget
    journalled: tuple[Step, ...]
    """What earlier attempts finished."""


class Search(Record):
    kind: Literal["search"] = "search"
    query: str
    pages: int
    catalog: str


class Read(Record):
    kind: Literal["read"] = "read"
    url: str


Task = Research | Search | Read


class Errand(Record):
    view: WebView
    task: Task = Field(discriminator="kind")


class ErrandResult(Record):
    found: Findings | FetchedPages
    shortfall: Shortfall | None = None
