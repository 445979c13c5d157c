"""One attempt at one action of a workflow."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import JsonValue

from quoth.agent.messages import Call, Json
from quoth.agent.policy import Task
from quoth.agent.recorder import Recorder
from quoth.commands.ask.answering import answer
from quoth.commands.options import clean_topic
from quoth.errors import QuothError, UsageError
from quoth.events import Event, Notice
from quoth.extensions.citing import lines_of
from quoth.extensions.role import consult, marked
from quoth.flows.definition import FlowStep
from quoth.flows.request import FlowRequest
from quoth.flows.templates import as_template, filled, references, text_of
from quoth.handoffs import Enquiry, Limits, Result
from quoth.records.documents import Evidence
from quoth.records.notes import as_the_users
from quoth.team.context import RunContext
from quoth.team.coordinator import coordinate
from quoth.team.user import Permission

ROLE = "flow"


class Actions:
    def __init__(self, context: RunContext, request: FlowRequest):
        self._context = context
        self._request = request
        self._lent: list[tuple[float, float]] = []
        self.results: dict[str, Result] = {}
        """The runs that steps have started, by their ids."""

    async def attempt(
        self, step: FlowStep, scope: Mapping[str, Any], place: str, attempt: str, width: int
    ) -> Json:
        """Return the step's outputs. `place` is the same for every attempt, and `attempt` not."""
        private = _private_input(step, scope)
        if private and self._searches(step, scope):
            raise UsageError(
                f"It would search the web with text from the step {private}, which rests on your "
                "private files or on a tool that is not marked `public`. Word it without that "
                "text, or keep it off the web."
            )
        outputs = await self._act(step, scope, place, attempt, width)
        return outputs | {"private": bool(private or outputs.get("private"))}

    def _searches(self, step: FlowStep, scope: Mapping[str, Any]) -> bool:
        if step.kind == "research":
            return self._request.brief(step.id, filled(step.with_, scope)).web
        cards, chat = self._context.cards, self._context.settings.chat
        return step.kind == "role" and "search" in cards.custom(step.subject, chat).tools

    async def _act(
        self, step: FlowStep, scope: Mapping[str, Any], place: str, attempt: str, width: int
    ) -> Json:
        match step.kind:
            case "role":
                task = text_of(step.task, scope)
                my_files = filled(step.with_, scope).get("my_files", False)
                if not isinstance(my_files, bool):
                    raise UsageError(f"`my_files` is true or false, not {my_files!r}.")
                said = await consult(self._context, step.subject, task, attempt, my_files=my_files)
                if said.search_failure:  # Later steps would act on an answer that is a guess.
                    raise QuothError(said.search_failure)
                outputs: Json = {"text": said.text, "choice": said.choice}
                return outputs | {"sources": _cited(said.evidence), "private": said.private}
            case "tool":
                call = Call(step.subject, filled(step.with_, scope))
                value = await self._call(call, attempt, step.timeout)
                text = value if isinstance(value, str) else "\n".join(lines_of(value))
                assert self._context.added_tools
                public = await self._context.added_tools.is_public(call.name)
                return {"text": text, "value": value, "private": not public}
            case "approval":
                asked = Permission(role=ROLE, action=step.id, details=text_of(step.subject, scope))
                await self._context.approvals.require(asked, attempt, attempt)
                return {}
        result, runs = await self._run(step, scope, place, width), self._context.library.runs
        report = await asyncio.to_thread(runs.report, result.report.stem) if result.report else None
        evidence = report.evidence if report else result.evidence
        private = any(item.passage.source.private for item in evidence)
        return _outputs(step.kind, result) | {"private": private or bool(result.from_notes)}

    async def _call(self, call: Call, attempt: str, seconds: float | None) -> Any:
        assert self._context.added_tools
        tool = await self._context.added_tools.named(call.name)
        # The step's own timeout takes the place of the tool's.
        tool = replace(tool, timeout=seconds + 1) if seconds else tool
        permit = partial(self._context.approvals.permit, ROLE, attempt)
        task = Task(ROLE, attempt, "", [tool], permit=permit)
        return await Recorder(task, self._context.journal).result(tool, call)

    async def _run(
        self, step: FlowStep, scope: Mapping[str, Any], place: str, width: int
    ) -> Result:
        """Research is a run of its own, with its own report. Another attempt resumes it."""
        context, runs = self._context, self._context.library.runs
        topic, options = clean_topic(text_of(step.subject, scope)), filled(step.with_, scope)

        def create() -> str:
            asks = step.kind == "ask"
            wanted = Enquiry(question=topic) if asks else self._request.brief(topic, options)
            stored = wanted.model_dump(mode="json") | {"flow": context.run.id}
            return runs.create(step.kind, topic, stored, "queued").id

        creating = partial(asyncio.to_thread, create)
        run = await asyncio.to_thread(
            runs.get, await self._context.step(ROLE, place, step.kind, topic, str, creating)
        )
        result = run.result
        if result.status not in ("complete", "no_evidence"):
            work = answer if step.kind == "ask" else coordinate
            user = replace(context.user, approve=context.approvals.ask)
            try:
                with self._share(width) as limits:
                    await context.execute(run, work, limits, self._relay, user)
            finally:
                result = self.account(run.id, fresh=True)
        if result.status == "failed":
            raise QuothError(result.message)
        return result

    def account(self, run: str, *, fresh: bool = False) -> Result:
        """Count a step's run as the workflow's own: what it spent, and why it fell short."""
        result, budget = self._context.library.runs.get(run).result, self._context.budget
        earlier = self.results.get(run)
        self.results[run] = result
        used = result.usage
        if earlier:
            used = used.model_copy(
                update={
                    name: max(0, value - (getattr(earlier.usage, name) or 0))
                    for name, value in used
                    if value
                }
            )
        if fresh and (self._context.limits.max_tokens or self._context.limits.max_cost):
            budget.charge(used, writing=True)
        else:
            budget.recall(used)
        return result

    @contextmanager
    def _share(self, width: int) -> Iterator[Limits]:
        """Lend a run its part of what is left, so that runs at once cannot overspend."""
        limits, budget = self._context.limits, self._context.budget
        free = max(1, width - len(self._lent))
        tokens = (limits.max_tokens or 0) - budget.spent.tokens - sum(t for t, _ in self._lent)
        cost = (limits.max_cost or 0) - budget.spent.counted_cost - sum(c for _, c in self._lent)
        loan = (max(1, tokens / free), max(1e-9, cost / free))
        self._lent.append(loan)
        try:
            yield Limits(
                max_tokens=limits.max_tokens and int(loan[0]),
                max_cost=limits.max_cost and loan[1],
                max_seconds=limits.max_seconds and max(1e-3, budget.seconds_left),
            )
        finally:
            self._lent.remove(loan)

    def _relay(self, event: Event) -> None:
        """Watchers follow one run, so a step's run neither starts nor finishes for them."""
        if event.kind == "finished":
            if event.result.report:
                self._context.emit(Notice(text=f"Wrote {event.result.report}"))
        elif event.kind != "started":
            self._context.emit(event)


def _private_input(step: FlowStep, scope: Mapping[str, Any]) -> str | None:
    """Return the id of an earlier step whose private text this one takes in."""
    items = as_template(step.for_each) if isinstance(step.for_each, str) else step.for_each
    chains = list(references([step.subject, step.task, step.with_, items]))
    named = [chain[1] for chain in chains if chain[0] == "steps" and len(chain) == 2]
    # `steps` alone, or with a key that is worked out, may be any of them.
    taken = scope["steps"] if chains.count(("steps",)) > len(named) else named
    return next((name for name in taken if scope["steps"][name].get("private")), None)


def _outputs(kind: str, result: Result) -> Json:
    found = result.status != "no_evidence"
    shared: Json = {"found": found, "status": result.status, "run": result.run}
    if kind == "ask":
        said = filter(None, (*map(as_the_users, result.from_notes), marked(result.sentences)))
        return shared | {"text": "\n\n".join(said), "sources": _cited(result.evidence)}
    return shared | {"text": result.answer, "report": str(result.report or "")}


def _cited(evidence: Sequence[Evidence]) -> JsonValue:
    sources = {item.passage.source.url: item.passage.source for item in evidence}
    return [
        {"title": source.title, "url": url, "retrieved": str(source.retrieved.date())}
        for url, source in sources.items()
    ]
