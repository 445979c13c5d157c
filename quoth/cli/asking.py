"""Questions for the person at the terminal."""

import asyncio
import re
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future

from quoth.cli.common import tell
from quoth.cli.progress import ProgressDisplay
from quoth.commands.options import clean_questions
from quoth.errors import UsageError
from quoth.handoffs import Plan
from quoth.team.user import Permission, User

_HOW_TO_EDIT = "Enter: start | 2 TEXT: rewrite | + TEXT: add | -2: drop | q: stop"
_PIPE_SECONDS = 5


def at_terminal(progress: ProgressDisplay) -> User:
    attended = True

    async def review(plan: Plan) -> Sequence[str]:
        with progress.paused():
            return await review_plan(plan)

    async def approve(permission: Permission) -> bool | None:
        nonlocal attended
        if not attended:
            return None
        with progress.paused():
            answer = await approve_action(permission)
        attended = answer is not None
        return answer

    return User(review=review, approve=approve)


async def approve_action(permission: Permission) -> bool | None:
    """Only a plain yes approves. A pipe that stays silent is taken for nobody."""
    tell(f"\n{permission.role} asks for approval of {permission.action}:\n{permission.details}")
    try:
        async with asyncio.timeout(None if sys.stdin.isatty() else _PIPE_SECONDS):
            answer = await ask("Approve? y/N")
    except TimeoutError:
        return None
    return None if answer is None else answer.lower() in ("y", "yes")


async def review_plan(plan: Plan) -> Sequence[str]:
    questions: Sequence[str] = [question.question for question in plan.questions]
    while True:
        tell("\n".join(["", plan.title, *(f"{n}. {q}" for n, q in enumerate(questions, 1))]))
        answer = await ask(_HOW_TO_EDIT)
        if answer is None or answer.lower() in ("q", "quit", "n", "no"):
            raise UsageError("The plan was not approved, so nothing was searched.")
        if answer.lower() in ("", "y", "yes"):
            return questions
        try:
            questions = clean_questions(_edited(questions, answer))
        except UsageError as error:
            tell(error)


def _edited(questions: Sequence[str], edit: str) -> list[str]:
    if edit.startswith("+"):
        return [*questions, edit[1:]]
    found = re.fullmatch(r"-\s*(\d{1,3})|(\d{1,3})[.:)]?\s+(.+)", edit)
    number = int(found[1] or found[2]) if found else 0
    if not found or not 1 <= number <= len(questions):
        raise UsageError("That names no question of the plan.")
    return [*questions[: number - 1], found[3] or "", *questions[number:]]


async def ask(prompt: str) -> str | None:
    """Return the user's next line, or None when there will be no more."""
    print(f"{prompt}\n> ", end="", file=sys.stderr, flush=True)
    typed: Future[str] = Future()
    typed.set_running_or_notify_cancel()
    # Not a pool's thread: Ctrl-C would then wait for a line that never comes.
    threading.Thread(target=lambda: typed.set_result(sys.stdin.readline()), daemon=True).start()
    line = await asyncio.wrap_future(typed)
    return line.strip() if line else None
