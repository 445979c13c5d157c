"""Finding a wrong key or model name for any role before a run has searched or spent much."""

from quoth.agent.loop import Task, run_loop
from quoth.agent.tools import Tool
from quoth.concurrency import all_of
from quoth.events import ignore
from quoth.settings.chat import ROLES
from quoth.team.roles import Team


async def call_roll(team: Team) -> None:
    """Ask a word of each model but the editor's, which is about to be asked for the plan."""
    policies = {role: team.model(role) for role in ROLES}
    roles = {policy: role for role, policy in reversed(policies.items()) if policy}
    await all_of(
        run_loop(_task(role), [policy], team.journal, ignore)
        for policy, role in roles.items()
        if role != "editor"
    )


def _task(role: str) -> Task:
    def answer(text: str) -> str:
        """Answer the roll call."""
        return text

    return Task(
        *(role, "roll call", "Reply with: Here.", [Tool.of(answer, final=True)]),
        instructions="Be brief.",
        text_tool="answer",
        max_output=50,
        vital=True,
    )
