"""An evaluation is a run: it is journalled, traced and resumed like any other."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path

from quoth.agent.models import Models
from quoth.definitions import choices
from quoth.errors import QuothError, UsageError
from quoth.evals.case_team import CaseJournal, CaseTeam, Observed
from quoth.evals.cases import Case, Setup, Trial, read_cases, read_descriptions
from quoth.evals.grading import Graded, Score, Scorecard, grade
from quoth.evals.staging import stage
from quoth.events import Activity
from quoth.extensions.plugin_tools import added_for, open_catalog
from quoth.extensions.plugins.catalog import Catalog
from quoth.handoffs import Limits, Result
from quoth.settings import Settings
from quoth.settings.chat import ChatSettings
from quoth.team.cards import FOR_CUSTOM_ROLES, RESERVED, Card, Cards, cards_in
from quoth.team.context import RunContext

PLAIN_ROLE = "no-role"
_PLAIN_PROMPT = "Do what the user asks. Use a tool when one fits, and then answer briefly."


def other_setup(cards: Path | None, descriptions: Path | None, model: str | None) -> list[Setup]:
    """Return the set-up to compare with the workspace's own, if anything differs."""
    if cards and not cards_in(cards):
        raise UsageError(f"{cards} holds no role card. Name a folder of NAME.md files.")
    names = [path.name for path in (cards, descriptions) if path]
    label = ", ".join(filter(None, (*names, model)))
    words = read_descriptions(descriptions) if descriptions else {}
    setup = Setup(cards=cards and cards.resolve(), descriptions=words, model=model, label=label)
    return [setup] if cards or descriptions or model else []


async def checked_trial(
    file: Path, others: Sequence[Setup], threshold: float, settings: Settings, limits: Limits
) -> Trial:
    if not 0 <= threshold <= 1:
        raise UsageError("The threshold is a share of the cases. Give 0.8 for 80%.")
    cases, setups = await asyncio.to_thread(read_cases, file), (Setup(), *others)
    async with open_catalog(settings) as catalog:
        for setup in setups:
            cards, known = await _cards(setup, cases, settings, catalog), set(RESERVED)
            for number, case in enumerate(cases, start=1):
                try:
                    known |= await _check(case, cards, catalog, _chat(setup, settings))
                except UsageError as error:
                    raise UsageError(f"{file}: cases.{number}: {error}") from None
            for name in setup.descriptions.keys() - known:
                raise UsageError(f"{setup.label}: no case has `{name}`. {choices(name, known)}")
    stored = tuple(case.model_dump(mode="json", exclude_unset=True) for case in cases)
    return Trial(cases=stored, setups=setups, threshold=threshold, **dict(limits))


async def _check(case: Case, cards: Cards, catalog: Catalog, chat: ChatSettings) -> set[str]:
    """Return the names of the role's added tools."""
    card = cards.complete(case.role or PLAIN_ROLE)
    if chat.endpoint(card.name, card.model) is None:
        raise UsageError("cases need a chat model. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
    writes = card.name in ("note-taker", "checker", "editor") and case.task != "plan"
    if writes and not case.evidence:
        raise UsageError(f"the {card.name} works from passages. Give some under `evidence`.")
    added = {each.tool.name for each in await added_for(card, catalog)}
    for name in {*(case.expect_tool or ())} - added - RESERVED:
        # It may be a tool that only the other set-up's card names.
        if not await catalog.named(name):
            advice = choices(name, [*card.tools, *added, *RESERVED])
            raise UsageError(f"expect_tool: there is no tool `{name}`. {advice}")
    return added


async def run_trial(context: RunContext) -> Result:
    trial = Trial.model_validate(context.run.input)
    cases = list(map(Case.model_validate, trial.cases))
    scores = [await _score(*each, cases, context) for each in zip("AB", trial.setups, strict=False)]
    passed = scores[-1].pass_rate >= trial.threshold
    card = Scorecard(
        run=context.run.id, threshold=trial.threshold, passed=passed, setups=(*scores,)
    )
    summary = "; ".join(f"{score.label}: {score.pass_rate:.0%} passed" for score in scores)
    return Result(
        run=context.run.id, status="complete", answer=summary, outputs=card.model_dump(mode="json")
    )


async def _score(letter: str, setup: Setup, cases: Sequence[Case], context: RunContext) -> Score:
    graded = []
    async with open_catalog(context.settings) as catalog:
        cards = await _cards(setup, cases, context.settings, catalog)
    async with aclosing(Models(_chat(setup, context.settings))) as models:
        for number, case in enumerate(cases, start=1):
            journal = CaseJournal(context.journal, f"{letter}{number}")
            team = CaseTeam(
                *(cards, models, context.budget, journal, context.emit),
                added_tools=context.added_tools,
                case=case,
                descriptions=setup.descriptions,
            )
            graded.append(result := await _graded(team, context))
            text = f"{'pass' if result.passed else 'FAIL'}  {result.name}"
            context.emit(Activity(role="eval", assignment=journal.name, text=text))
    return Score(label=setup.label, cases=tuple(graded))


async def _graded(team: CaseTeam, context: RunContext) -> Graded:
    role = team.cards[team.case.role or PLAIN_ROLE].name
    try:
        await stage(team.case, role, team, context)
    except Observed as observed:
        return grade(team.case, role, observed.conduct)
    raise QuothError(f"The {role} had nothing to do for {team.case.input[:60]!r}. Add evidence.")


async def _cards(
    setup: Setup, cases: Sequence[Case], settings: Settings, catalog: Catalog
) -> Cards:
    cards = Cards(settings.workspace, *filter(None, [setup.cards]))
    if any(case.role is None for case in cases):
        added = (each.tool.name for each in (await catalog.everything()).tools)
        tools = (*FOR_CUSTOM_ROLES, *added)
        cards.use(Card(name=PLAIN_ROLE, path=Path(), text=_PLAIN_PROMPT, tools=tools, check=False))
    for role in {case.role for case in cases if case.role} if setup.model else ():
        cards.use(cards[role].model_copy(update={"model": None}))
    return cards


def _chat(setup: Setup, settings: Settings) -> ChatSettings:
    """A model that is being tried takes the place of every role's."""
    names = (name for name in ChatSettings.model_fields if name.endswith("model"))
    return settings.chat.model_copy(update=dict.fromkeys(names, setup.model) if setup.model else {})
