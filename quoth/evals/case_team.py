"""A team that runs a role's task as a case prescribes, and then stops the role's work."""

from dataclasses import dataclass, field, replace
from typing import Any

from quoth.agent.loop import Outcome, Rules, run_loop
from quoth.agent.messages import Call, Reply, compact
from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.definitions import choices
from quoth.errors import QuothError, ToolError, UsageError
from quoth.evals.cases import Case
from quoth.evals.grading import Conduct
from quoth.records.steps import Journal, Step
from quoth.team.roles import Team

_NOT_RUN = "This tool has side effects, so it is not run in an evaluation."


class Observed(Exception):
    """Carries the role's conduct out of whatever would have used its work."""

    def __init__(self, conduct: Conduct):
        self.conduct = conduct


@dataclass
class CaseJournal:
    """One case's part of the run's journal."""

    journal: Journal
    name: str
    steps: dict[str, Step] = field(default_factory=dict)

    async def get(self, key: str) -> Step | None:
        step = await self.journal.get(f"{self.name}/{key}")
        if step:
            self.steps[key] = step
        return step

    async def put(self, step: Step) -> None:
        self.steps[step.key] = step
        placed = {"key": f"{self.name}/{step.key}", "assignment": self.name}
        await self.journal.put(step.model_copy(update=placed))


@dataclass(kw_only=True)
class CaseTeam(Team):
    case: Case
    descriptions: dict[str, str]

    async def work(
        self, task: Task, rules: Rules | None = None, *, use_model: bool = True
    ) -> Outcome:
        task = self._as_prescribed(await self.prepare(task))
        # No rules stand behind the model: they would pass cases for it.
        model = self.model(task.role)
        assert model is not None
        outcome = await run_loop(task, [model], self.journal, lambda event: None)
        if outcome.shortfall:
            raise QuothError(outcome.shortfall.message)
        raise Observed(self._conduct(task, outcome))

    def _as_prescribed(self, task: Task) -> Task:
        case, observe = self.case, task.observe
        names = [tool.name for tool in task.tools if not tool.final]
        for name in case.results.keys() - {*names}:
            raise UsageError(f"results: the role has no tool `{name}`. {choices(name, names)}")

        def shown(call: Call, value: Any) -> str:
            return observe(call, value) if observe and call.name not in case.results else str(value)

        return replace(
            task,
            tools=list(map(self._prescribed, task.tools)),
            observe=shown,
            permit=_refuse,
            on_text=None,
            writing=True,
            max_turns=case.max_turns or task.max_turns,
            max_output=case.max_output or task.max_output,
        )

    def _prescribed(self, tool: Tool) -> Tool:
        tool = replace(tool, description=self.descriptions.get(tool.name, tool.description))
        if (result := self.case.results.get(tool.name)) is None:
            return tool
        return Tool.from_schema(tool.name, tool.description, tool.parameters, lambda _: result)

    def _conduct(self, task: Task, outcome: Outcome) -> Conduct:
        assert isinstance(self.journal, CaseJournal)
        steps = self.journal.steps.values()
        replies = [Reply.model_validate(s.output) for s in steps if s.kind == "model" and s.output]
        calls = [call for reply in replies for call in reply.calls if call.name != task.text_tool]
        faults = {
            str(call): step.error
            for call in calls
            for step in steps
            if step.name == call.name and step.input == (call.unreadable or call.arguments)
            if step.error and step.error != _NOT_RUN
        }
        finals = {tool.name for tool in task.tools if tool.final}
        said = [replies[-1].text, *(compact(c.arguments) for c in calls if c.name in finals)]
        return Conduct(
            calls=tuple(calls),
            faults=faults,
            answer=None if outcome.handoff is None else " ".join(said).strip(),
            stopped=outcome.stopped,
            steps=len(replies),
            tokens=sum(reply.usage.tokens for reply in replies),
        )


async def _refuse(key: str, call: Call) -> None:
    raise ToolError(_NOT_RUN)
