"""Approvals: asked one at a time, with the run's clock stopped, and kept in the journal."""

import asyncio
import json
import time

from quoth.agent.budget import Budget
from quoth.agent.messages import Call
from quoth.errors import PassingToolError, ToolError
from quoth.handoffs import Status
from quoth.library.runs import Runs
from quoth.records import now
from quoth.records.steps import Journal, Step
from quoth.team.user import Approve, Permission

APPROVED, DECLINED, UNATTENDED = "approved", "declined", "refused: nobody was there"
_AGAIN = "You approved this earlier in the run, and it may have taken effect already."


class RefusedError(ToolError):
    """Trying again would only ask again."""


class UnattendedError(RefusedError, PassingToolError):
    """Somebody may be there when the run is resumed."""


class Approvals:
    def __init__(
        self,
        approve: Approve | None,
        journal: Journal,
        runs: Runs,
        run: str,
        budget: Budget,
    ):
        self._approve = approve
        self._journal = journal
        self._runs, self._run = runs, run
        self._budget = budget
        self._approved: list[tuple[str, Permission]] | None = None
        self._turn = asyncio.Lock()
        self._waited = 0.0
        self._asked_at: float | None = None

    def clock(self) -> float:
        """Return a time in seconds that stands still while the user is being asked."""
        return (self._asked_at or time.monotonic()) - self._waited

    async def permit(self, role: str, assignment: str, key: str, call: Call) -> None:
        details = json.dumps(call.arguments, ensure_ascii=False, indent=2)
        await self.require(
            Permission(role=role, action=call.name, details=details), assignment, key
        )

    async def require(self, permission: Permission, assignment: str, key: str) -> None:
        """Raise RefusedError unless the user approves. Their answer stands for this `key` alone."""
        key = f"user/{key}"
        stored = await self._journal.get(key)
        decision = stored.output if stored else UNATTENDED
        if decision == UNATTENDED:
            started = now()
            answer = await self.ask(await self._with_warning(permission, assignment))
            decision = UNATTENDED if answer is None else APPROVED if answer is True else DECLINED
            step = Step(
                key=key,
                role="user",
                assignment=assignment,
                kind="tool",
                name="approve",
                input=permission.model_dump(),
                output=decision,
                started=started,
                seconds=(now() - started).total_seconds(),
            )
            await self._journal.put(step)
            if decision == APPROVED:
                (await self._approvals()).append((assignment, permission))
        if decision == DECLINED:
            raise RefusedError(f"The user declined `{permission.action}`.")
        if decision == UNATTENDED:
            raise UnattendedError(f"`{permission.action}` needs approval, and nobody is there.")

    async def _with_warning(self, permission: Permission, assignment: str) -> Permission:
        """A retry or a resumed step must not pass for the first time that something is done."""
        earlier = [each for each in await self._approvals() if each[1].action == permission.action]
        if any(allowed == permission for _, allowed in earlier):
            warnings = [_AGAIN]
        else:
            retried = (allowed for place, allowed in earlier if _is_retry(assignment, place))
            warnings = [f"{_AGAIN} It was then:\n{allowed.details}" for allowed in retried]
        details = "\n\n".join([permission.details, *warnings])
        return permission.model_copy(update={"details": details})

    async def _approvals(self) -> list[tuple[str, Permission]]:
        """Return what has been approved, each with its assignment. The journal is read once."""
        if self._approved is None:
            steps = await asyncio.to_thread(self._runs.steps, self._run)
            self._approved = self._approved or [
                (step.assignment, Permission.model_validate(step.input))
                for step in steps
                if (step.role, step.output) == ("user", APPROVED)
            ]
        return self._approved

    async def ask(self, permission: Permission) -> bool | None:
        """The runs that a workflow starts ask through its gate, and so take turns too."""
        if self._approve is None:
            return None
        async with self._turn:
            await self._set_status("waiting")
            self._asked_at = time.monotonic()
            try:
                with self._budget.paused():
                    answer = await self._approve(permission)
            finally:
                self._waited += time.monotonic() - self._asked_at
                self._asked_at = None
            await self._set_status("running")
        return answer

    async def _set_status(self, status: Status) -> None:
        await asyncio.to_thread(self._runs.set_status, self._run, status)


def _is_retry(assignment: str, earlier: str) -> bool:
    """A workflow calls a step's later attempts STEP#2, STEP#3 and so on."""
    return assignment != earlier and assignment.partition("#")[0] == earlier.partition("#")[0]
