"""Making a follow-up stand alone: "Is it dangerous?" asks whether git reset --hard is."""

import re
from collections.abc import Sequence

from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.commands.ask.conversation import Conversation
from quoth.handoffs import FollowUp
from quoth.retrieval.pages import pages_of
from quoth.retrieval.queries import keywords, names, years
from quoth.retrieval.subject import subject
from quoth.team.roles import Team
from quoth.text.markup import one_line
from quoth.text.terms import coverage

_OUTPUT_TOKENS = 300
_LONGEST = 500
_POINTER = re.compile(
    r"\b(?:(?P<owner>its|their|his|her)|it|s?he|him|they|them|(?:that|this|these|those|one)(?=\W*$))\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(rf"{_POINTER.pattern}|\b(?:that|this|these|those)\b|[它这那其呢]", re.I)
_OPENER = re.compile(r"^(?:(?:and|but|so|ok|then),? )*(?:(?P<instead>(?:what|how) about) )?", re.I)


def submit_question(question: str, query: str) -> FollowUp:
    """Hand in the question so that it stands alone, and keywords with which to search for it."""
    return FollowUp(question=one_line(question)[:_LONGEST], query=one_line(query)[:_LONGEST])


async def read_by_model(conversation: Conversation, team: Team) -> FollowUp | None:
    room = await team.context_tokens("editor")
    prompt = f"{conversation.shown(room)}\n\nNext question: {conversation.question}"
    task = Task(
        *("editor", "question", prompt, [Tool.of(submit_question, final=True)], "follow-up"),
        max_output=_OUTPUT_TOKENS,
    )
    meant: FollowUp | None = (await team.work(task)).handoff
    return meant if meant and keywords(meant.question) else None


def points_back(question: str) -> bool:
    opener = _OPENER.match(question)
    return bool(_POINTS_BACK.search(question) or (opener and opener[0]))


def subject_of(conversation: Conversation) -> str:
    """Return what the last question that stood alone was about, or else the report."""
    alone = [it for it in conversation.turns if it.result.meant in ("", it.topic)]
    report = conversation.report
    topic, evidence = (
        (alone[-1].topic, alone[-1].result.evidence)
        if alone and (alone[-1].result.evidence or not report)
        else (conversation.asked[0], conversation.evidence)
    )
    found = subject(topic, pages_of(item.passage for item in evidence)) if evidence else []
    return " ".join(found or names(topic) or keywords(topic)[:3])


def wordings(conversation: Conversation) -> list[str]:
    """Return what the question may mean, likeliest first."""
    opener = _OPENER.match(conversation.question)
    assert opener
    question, about = conversation.question[opener.end() :], subject_of(conversation)
    last = conversation.turns[-1] if conversation.turns else None
    before = (last.result.meant or last.topic) if last else conversation.asked[0]
    if opener[0] and (swapped := _swapped(before, question)):
        return [swapped]
    own = _with(question, about)
    carried = _with(question, " ".join(keywords(before)))
    return list(dict.fromkeys([own, carried] if keywords(question) else [carried]))


def _with(question: str, about: str) -> str:
    """Put the subject in the pronoun's place, or else after the question."""
    lacking = " ".join(word for word in about.split() if coverage(word, question) < 1)
    if not lacking:
        return question
    if pointer := _POINTER.search(question):
        named = f"{lacking}'s" if pointer["owner"] else lacking
        return f"{question[: pointer.start()]}{named}{question[pointer.end() :]}"
    bare = question.rstrip("?？.。 ")
    return f"{bare} ({lacking}){question[len(bare) :]}"


def _swapped(before: str, question: str) -> str | None:
    """ "What about Sweden?" asks the question before it again, of another name or year."""
    new = keywords(question)
    old: Sequence[str] = ()
    if new and set(new) == years(question):
        old = sorted(years(before))
    elif new and set(new) <= set(names(f"and {question}")):
        old = names(before)[-len(new) :]
    if not old:
        return None
    return before.replace(" ".join(old), " ".join(new)) if " ".join(old) in before else None
