"""Running a workflow. Resuming walks it again, and reads finished steps back from the journal."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from quoth.agent.messages import Json
from quoth.concurrency import all_of
from quoth.errors import QuothError, UsageError
from quoth.flows.actions import Actions
from quoth.flows.attempts import Attempts
from quoth.flows.definition import MAX_ITEMS, FlowStep, actions_in
from quoth.flows.request import FlowRequest
from quoth.flows.templates import as_template, filled, text_of
from quoth.handoffs import Result
from quoth.records.steps import Usage
from quoth.team.context import RunContext

MAX_ACTIONS = 5000

Scope = Mapping[str, Any]


class _StoppedError(QuothError):
    pass


async def run_flow(context: RunContext) -> Result:
    earlier = defaultdict[str, Usage](Usage)
    for step in await asyncio.to_thread(context.library.runs.steps, context.run.id):
        earlier[step.assignment] += step.usage
    request = FlowRequest.model_validate(context.run.input).within(context.settings.workspace.root)
    return await _Walk(context, request, earlier).run()


class _Walk:
    def __init__(self, context: RunContext, request: FlowRequest, earlier: Mapping[str, Usage]):
        self._context = context
        self._flow = request.flow
        self._actions = Actions(context, request)
        self._attempts = Attempts(context, self._actions, earlier)
        self._ran: dict[str, Json] = {}
        self._steps = {step.id: step.not_run for step in actions_in(self._flow.steps)}
        self._scope = {"inputs": request.inputs, "steps": self._steps}
        self._text = ""
        self._count = 0

    async def run(self) -> Result:
        run, stopped = self._context.run.id, ""
        try:
            await self._walk(self._flow.steps, self._scope, "")
            if self._flow.output is not None:
                self._text = text_of(self._flow.output, self._scope)
        except _StoppedError as error:
            stopped = f"{error}\n`quoth resume {run}` tries that step again."
        results = self._actions.results.values()
        short = [
            *(r.message for r in results if r.status == "partial"),
        ]
        reports = [each.report for each in results if each.report]
        return Result(
            run=run,
            status="failed" if stopped else "partial" if short else "complete",
            answer="" if stopped else self._text.strip(),
            message=stopped or next(iter(short), ""),
            report=reports[0] if len(reports) == 1 else None,
            notes=tuple(dict.fromkeys(note for each in results for note in each.notes)),
            outputs={**self._ran},
        )

    async def _walk(self, steps: Sequence[FlowStep], scope: Scope, rounds: str) -> None:
        for step in steps:
            if step.repeat:
                await self._loop(step, scope, rounds)
            elif step.if_ is not None and not _holds(step.if_, scope):
                self._forget(step.then or [step])
                await self._walk(step.else_, scope, rounds)
            elif step.then:
                self._forget(step.else_)
                await self._walk(step.then, scope, rounds)
            else:
                await self._act(step, scope, rounds)

    def _forget(self, passed_over: Sequence[FlowStep]) -> None:
        """What an earlier round gave must not pass for this one's."""
        self._steps |= {step.id: step.not_run for step in actions_in(passed_over)}

    async def _loop(self, step: FlowStep, scope: Scope, rounds: str) -> None:
        for number in range(1, step.at_most + 1):
            inside = {**scope, "round": number}
            await self._walk(step.repeat or (), inside, f"{rounds}@{number}")
            if step.until is not None and _holds(step.until, inside):
                return

    async def _act(self, step: FlowStep, scope: Scope, rounds: str) -> None:
        place = f"{step.id}{rounds}"
        if step.for_each is None:
            outcome = await self._once(step, scope, place, 1)
        else:
            outcome = await self._fan_out(step, scope, place)
        self._steps[step.id] = self._ran[step.id] = outcome
        self._text = str(outcome["text"]) or self._text
        self._forget(step.on_failure)
        if not outcome["ok"]:
            await self._walk(step.on_failure, {**scope, "error": outcome["error"]}, rounds)
            if not step.carry_on:
                raise _StoppedError(f"The step {step.id} failed. {outcome['error']}")

    async def _fan_out(self, step: FlowStep, scope: Scope, place: str) -> Json:
        """Every item has its turn, whatever becomes of the others."""
        written = step.for_each
        items = filled(as_template(written) if isinstance(written, str) else written, scope)
        if isinstance(items, str):  # As a list of one is given on a command line.
            items = [items] if items.strip() else []
        if not isinstance(items, list) or len(items) > MAX_ITEMS:
            raise UsageError(f"`for_each` of {step.id} needs a list of up to {MAX_ITEMS} items.")
        width = min(step.at_once, len(items))
        slots = asyncio.Semaphore(width)

        async def one(number: int, item: Any) -> Json:
            async with slots:
                name = f"{place}[{number}]"
                return {
                    "item": item,
                    **await self._once(step, {**scope, "item": item}, name, width),
                }

        results: Any = await all_of(one(*each) for each in enumerate(items, start=1))
        return {
            "ok": all(each["ok"] for each in results),
            "text": "\n\n".join(each["text"] for each in results if each["text"]),
            "error": "\n".join(dict.fromkeys(each["error"] for each in results if each["error"])),
            "private": any(each.get("private") for each in results),
            "results": results,
        }

    async def _once(self, step: FlowStep, scope: Scope, place: str, width: int) -> Json:
        self._count += 1
        if self._count > MAX_ACTIONS:
            raise UsageError(
                f"The workflow is over its limit of {MAX_ACTIONS:,} actions. Split it."
            )
        outcome = await self._attempts.outcome(step, scope, place, width)
        if (run := outcome.get("run")) and run not in self._actions.results:
            await asyncio.to_thread(self._actions.account, str(run))
        return outcome


def _holds(condition: str, scope: Scope) -> bool:
    return bool(filled(as_template(condition), scope))
