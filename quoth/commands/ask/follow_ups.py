"""Making a follow-up stand alone: "Is it dangerous?" asks whether git reset --hard is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.commands.ask.conversation import Conversation
from quoth.handoffs import FollowUp
from quoth.records.documents import Evidence
from quoth.retrieval.pages import pages_of
from quoth.retrieval.queries import keywords, names, years
from quoth.retrieval.subject import subject
from quoth.team.roles import Team
from quoth.text.markup import one_line
from quoth.text.terms import coverage

_OUTPUT_TOKENS = 300
_LONGEST = 500
_WORDS_OF_A_SUBJECT = 3
_POINTER = re.compile(
    r"\b(?:(?P<owner>its|their|his|her)|it|s?he|him|they|them|(?:that|this|these|those|one)(?=\W*$))\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(rf"{_POINTER.pattern}|\b(?:that|this|these|those)\b|[它这那其呢]", re.I)
_OF_THE_LAST = re.compile(r"\b(?:that|this|these|those|they|then)\b|[这那]", re.IGNORECASE)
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


class Meaning(NamedTuple):
    question: str
    subject: str
    """What it takes over from the conversation. Empty if it is an earlier question again."""


def meanings(conversation: Conversation) -> list[Meaning]:
    """Return what the question may mean, likeliest first."""
    opener = _OPENER.match(conversation.question)
    assert opener
    question, about = conversation.question[opener.end() :], _subject(conversation)
    question = question[:1].upper() + question[1:] if opener[0] else question
    last = conversation.turns[-1] if conversation.turns else None
    before = (last.result.meant or last.topic) if last else conversation.asked[0]
    if opener[0] and (swapped := _swapped(before, conversation.question)):
        return [Meaning(swapped, "")]
    plain = Meaning(with_subject(question, about), about)
    if last is None or not (_OF_THE_LAST.search(question) or len(keywords(question)) < 2):
        return [plain]
    carried = " ".join(dict.fromkeys((*about.split(), *keywords(last.topic))))
    narrow = Meaning(with_subject(question, carried), carried)
    is_likelier = _OF_THE_LAST.search(question) or not keywords(question)
    return list(dict.fromkeys((narrow, plain) if is_likelier else (plain, narrow)))


def subject_of(topic: str, evidence: Sequence[Evidence]) -> str:
    found = subject(topic, pages_of(item.passage for item in evidence)) if evidence else []
    return " ".join(found or names(topic) or keywords(topic)[:_WORDS_OF_A_SUBJECT])


def _subject(conversation: Conversation) -> str:
    """Return what the last question with a subject of its own was about, or else the report."""
    for turn in reversed(conversation.turns):
        meant = turn.result.meant
        if turn.result.evidence and (meant == turn.topic or _only_names(turn.topic)):
            return subject_of(meant, turn.result.evidence)
    report = conversation.report
    return subject_of(conversation.asked[0], report.cited if report else conversation.cited)


def with_subject(question: str, about: str) -> str:
    """Put the subject in the pronoun's place, or else after the question."""
    lacking = " ".join(word for word in about.split() if coverage(word, question) < 1)
    if not lacking:
        return question
    if pointer := _POINTER.search(question):
        named = f"{lacking}'s" if pointer["owner"] else lacking
        return f"{question[: pointer.start()]}{named}{question[pointer.end() :]}"
    bare = question.rstrip("?？.。 ")
    return f"{bare} ({lacking}){question[len(bare) :]}"


def _only_names(question: str) -> bool:
    return bool(
        _OPENER.sub("", question) != question and names(question) == keywords(question) != []
    )


def _swapped(before: str, question: str) -> str | None:
    """Return the question before, asked of another name or year, as "And Sweden?" asks it."""
    new = keywords(question)
    if new and set(new) == years(question):
        old = sorted(years(before))
    else:
        old = names(before)[-len(new) :] if _only_names(question) else []
    return before.replace(" ".join(old), " ".join(new)) if old and " ".join(old) in before else None
