"""The editor's plan: the questions that cover a topic, and the first searches for each."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date

from pydantic import BaseModel, Field
from pydantic_core import from_json

from quoth.agent.loop import Rules
from quoth.agent.messages import Call
from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.errors import ToolError
from quoth.handoffs import Brief, Depth, Plan, Question
from quoth.team.quotes import plan_from_topic, question_from_line
from quoth.team.roles import Team
from quoth.text.language import language_name

QUESTIONS: dict[Depth, int] = {"quick": 2, "standard": 4, "deep": 6}
_QUERIES_EACH = 2


class Proposal(BaseModel):
    heading: str
    question: str = Field(min_length=1)
    queries: list[str]


async def make_plan(
    brief: Brief,
    language: str,
    today: date,
    guidance: str,
    team: Team,
    on_questions: Callable[[Sequence[Question]], None] | None,
) -> Plan:
    """`on_questions` hears of the questions so far, while the model is writing the rest."""

    closed = 0

    def streaming(arguments: str) -> None:
        nonlocal closed
        # Only a closing brace can finish a question.
        before, closed = closed, arguments.count("}")
        if on_questions and closed != before:
            on_questions(_chosen(brief, _finished(arguments)))

    def submit_plan(questions: list[Proposal], title: str) -> Plan:
        """Hand in the plan."""
        if not questions:
            raise ToolError("The plan has no questions. Give at least one.")
        if brief.questions and len(questions) != len(brief.questions):
            raise ToolError(f"Give exactly the user's {len(brief.questions)} questions, in order.")
        return Plan(title=title, language=language, questions=_chosen(brief, questions))

    def derive_plan() -> Plan:
        """Make the plan from the user's own words."""
        plan = plan_from_topic(brief.topic, language)
        return with_questions(plan, brief.questions) if brief.questions else plan

    async def next_calls() -> list[Call]:
        return [Call("derive_plan", {})]

    tools = [Tool.of(submit_plan, final=True), Tool.of(derive_plan, final=True, offered=False)]
    prompt = f"{_prompt(brief, language, today)}\n{guidance}".strip()
    room = 200 * max(QUESTIONS[brief.depth], len(brief.questions))
    task = Task(
        *("editor", "plan", prompt, tools, "plan"),
        on_text=streaming,
        max_output=room,
    )
    plan = (await team.work(task, Rules(next_calls))).handoff
    assert isinstance(plan, Plan)
    return plan


def with_questions(plan: Plan, lines: Sequence[str]) -> Plan:
    """Return the plan as the user rewrote it. A question left as it was keeps its searches."""
    known = {question.question: question for question in plan.questions}
    questions = tuple(known.get(line) or question_from_line(line) for line in lines)
    return Plan(title=plan.title, language=plan.language, questions=questions)


def _prompt(brief: Brief, language: str, today: date) -> str:
    if brief.questions:
        size = "Keep exactly these questions, in order:\n" + "\n".join(brief.questions)
    else:
        size = f"Ask up to {QUESTIONS[brief.depth]} questions."
    return f"Date: {today}\nLanguage: {language_name(language)}\nTopic: {brief.topic}\n{size}"


def _finished(arguments: str) -> list[Proposal]:
    """Return the proposals that are complete in a call that is not."""
    with suppress(ValueError):
        match from_json(arguments[: arguments.rfind("}") + 1], allow_partial=True):
            case {"questions": list(proposals)}:
                return list(map(Proposal.model_validate, proposals))
    return []


def _chosen(brief: Brief, proposals: Sequence[Proposal]) -> tuple[Question, ...]:
    if brief.questions:
        return _with_searches(brief.questions, proposals)
    distinct = {proposal.question: proposal for proposal in proposals}
    return tuple(map(_question, distinct.values()))[: QUESTIONS[brief.depth]]


def _question(proposal: Proposal) -> Question:
    plain = question_from_line(proposal.question)
    queries = tuple(dict.fromkeys(filter(None, map(str.strip, proposal.queries))))
    return Question(
        heading=proposal.heading.strip() or plain.heading,
        question=plain.question,
        queries=queries[:_QUERIES_EACH] or plain.queries,
    )


def _with_searches(lines: Sequence[str], proposals: Sequence[Proposal]) -> tuple[Question, ...]:
    """Keep the user's questions, and add the model's heading and first search to each."""
    return tuple(
        Question(
            heading=proposed.heading,
            question=own.question,
            queries=tuple(dict.fromkeys((*own.queries, proposed.queries[0]))),
        )
        for own, proposed in zip(
            map(question_from_line, lines), map(_question, proposals), strict=False
        )
    )
