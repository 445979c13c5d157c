"""Research that follows its findings: the editor revises its outline, and asks for more."""

from collections.abc import Sequence
from dataclasses import replace

from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.concurrency import all_of
from quoth.handoffs import FollowUp
from quoth.prompts import show_evidence, within
from quoth.records import Record
from quoth.team.editor.material import Material, room_for_evidence
from quoth.team.editor.tools import MOST_FOLLOW_UPS, EditorTools, Help, name_of
from quoth.team.roles import Team

_DEEP_ROUNDS = 4
_OUTPUT_TOKENS = 1200


class Outline(Record):
    sections: tuple[str, ...]
    missing: tuple[FollowUp, ...] = ()


def submit_outline(sections: list[str], missing: Sequence[FollowUp] = ()) -> Outline:
    """Hand in the report's headings, and the questions that researchers should still answer."""
    return Outline(sections=tuple(sections), missing=tuple(missing[:MOST_FOLLOW_UPS]))


async def follow_findings(material: Material, help: Help, team: Team) -> Material:
    """Return the material with its outline, once more research adds nothing.

    A model that has read private text may not shape a web query. So where the web is searched,
    these rounds come before the editor is shown any.
    """
    brief, ask = material.brief, help.ask_researcher
    hides_private = brief.web and any(it.passage.source.private for it in material.evidence)
    rounds = {"quick": 0, "standard": int(hides_private), "deep": _DEEP_ROUNDS}[brief.depth]
    asked: list[FollowUp] = []
    for number in range(1, rounds + 1 if ask and team.has_model("editor") else 0):
        assert ask
        if (outline := await _outline(material, asked, number, team)) is None:
            break
        wanted = [each for each in outline.missing if each not in asked]
        found = await all_of(ask(name_of(each), each, private=not brief.web) for each in wanted)
        tools = EditorTools(material, help)
        taken = list(map(tools.take, found))
        added = [item for items in taken for item in items]
        fruitless = (each.question for each, items in zip(wanted, taken, strict=True) if not items)
        material = replace(
            material,
            outline=outline.sections,
            added=(*material.added, *added),
            fruitless=(*material.fruitless, *fruitless),
        )
        asked += wanted
        if not added:
            break
    return material


async def _outline(
    material: Material, asked: Sequence[FollowUp], number: int, team: Team
) -> Outline | None:
    public = [each for each in material.best_first if not each.passage.source.private]
    evidence = public if material.brief.web else material.best_first
    room = room_for_evidence(await team.context_tokens("editor"), _OUTPUT_TOKENS, material)
    researched = [it.question for it in material.plan.questions] + [it.question for it in asked]
    pieces = [material.preamble, show_evidence(within(evidence, room))]
    pieces += ["Researched already:\n" + "\n".join(researched), material.outline_so_far]
    task = Task(
        *("editor", f"outline{number}", "\n\n".join(filter(None, pieces))),
        [Tool.of(submit_outline, final=True)],
        part="outline",
        max_output=_OUTPUT_TOKENS,
    )
    outline: Outline | None = (await team.work(task)).handoff
    return outline
