"""Where a question looks: the conversation's own sources, and then the whole archive."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import product

from quoth.commands.ask.conversation import Conversation
from quoth.commands.ask.follow_ups import points_back, wordings
from quoth.document.blocks import sentences_of
from quoth.handoffs import Findings, FollowUp, Plan
from quoth.library import Library
from quoth.records import Record
from quoth.records.documents import Passage
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.pages import Page, page_of, pages_of
from quoth.retrieval.queries import facets, keywords
from quoth.retrieval.ranking import Query, rank
from quoth.retrieval.selection import in_turn
from quoth.retrieval.subject import in_context, respelt
from quoth.team.allotment import ROOM, allot
from quoth.team.quotes import plan_from_topic, question_from_line, reply
from quoth.text.language import language_of
from quoth.text.terms import coverage

_RECALLED = 100
_DOCUMENTS = 10


class Recall:
    def __init__(self, library: Library, conversation: Conversation):
        self._library = library
        self._conversation = conversation

    def nearby(self, question: str, topic: str, stress: str = "") -> list[Passage]:
        """Return passages of the sources that the report and the earlier answers drew on."""
        return self._ranked(question, topic, stress, self._own)

    def anywhere(self, question: str, topic: str, stress: str = "") -> list[Passage]:
        return self._ranked(question, topic, stress, self._held)

    def may_answer(self, passage: Passage) -> bool:
        """A passage that was cited earlier counts while its text is still the stored one."""
        return passage.source.id in self._own

    @cached_property
    def _held(self) -> list[str] | None:
        named = self._conversation.enquiry.sources
        found = (each for text in named for each in self._library.snapshots.addressed(text))
        return list(dict.fromkeys(found)) if named else None

    @cached_property
    def _own(self) -> list[str]:
        cited = dict.fromkeys(item.passage.source.id for item in self._conversation.evidence)
        latest = dict.fromkeys(filter(None, map(self._library.snapshots.successor, cited)))
        return [each for each in latest if self._held is None or each in self._held]

    def _ranked(
        self, question: str, topic: str, stress: str, among: Sequence[str] | None
    ) -> list[Passage]:
        if question != topic:
            question = in_context(question, topic, self._pages(topic, among))
        found = self._pages(f"{question} {stress}".strip(), among)
        if (spelt := respelt(question, found)) != question:
            found = self._pages(spelt, among)
        stressed = [stress] if stress else facets(question)
        queries = [Query(spelt), *(Query(spelt, stress=each) for each in stressed)]
        return [item.passage for item in rank(found, queries, spelt)]

    def _pages(self, query: str, among: Sequence[str] | None) -> list[Page]:
        memory = self._library.memory
        if among is None:
            return pages_of(memory.passages(query, _RECALLED, private=True))
        best = list(dict.fromkeys((*memory.documents(query, among), *among)))[:_DOCUMENTS]
        return [page_of(each) for each in map(self._library.snapshots.get, best) if each]


class Recalled(Record):
    question: str
    """As it was understood."""
    plan: Plan
    findings: tuple[Findings, ...]
    """For each of the plan's questions."""


def for_a_model(recall: Recall, conversation: Conversation, meant: FollowUp) -> Recalled:
    """The model decides, so it sees all: the conversation's sources, its citations, the rest."""
    asked = meant.question
    near = recall.nearby(asked, asked, meant.query)
    far = recall.anywhere(asked, asked, meant.query)
    cited = [item.passage for item in conversation.cited if recall.may_answer(item.passage)]
    passages = dict.fromkeys(in_turn(near, cited, far))
    language, question = language_of(conversation.question), question_from_line(asked)
    return Recalled(
        question=asked,
        plan=Plan(title=question.heading, language=language, questions=(question,)),
        findings=(Findings(assignment="q1", passages=tuple(passages)),),
    )


def for_quoting(recall: Recall, conversation: Conversation) -> Recalled:
    """Try each thing that the question may mean, and keep the first that has an answer."""
    question = conversation.question
    if not conversation.has_begun:
        return _looked_up(question, recall.anywhere)
    if not points_back(question) and _has_own_subject(recall, conversation):
        meanings = [question]
    else:
        meanings = wordings(conversation)
    for look, meant in product((recall.nearby, recall.anywhere), meanings):
        found = _looked_up(meant, partial(look, stress=question))
        if _answers(found, question):
            return found
    return _looked_up(meanings[0], lambda *_: [])


def _looked_up(topic: str, look: Callable[[str, str], Sequence[Passage]]) -> Recalled:
    plan = plan_from_topic(topic, language_of(topic))
    findings = (
        Findings(assignment=f"q{number}", passages=tuple(look(each.question, topic)))
        for number, each in enumerate(plan.questions, start=1)
    )
    return Recalled(question=topic, plan=plan, findings=tuple(findings))


def _has_own_subject(recall: Recall, conversation: Conversation) -> bool:
    """Whether it names what another source is about, as a question on a new subject does."""
    question = conversation.question
    best = recall.anywhere(question, question)[:1]
    return any(
        coverage(word, passage.source.identity) == 1
        for passage in best
        if not recall.may_answer(passage)
        for word in keywords(question)
    )


def _answers(found: Recalled, question: str) -> bool:
    ledger = Ledger()
    shares = [
        list(map(ledger.add, it)) for it in allot(found.question, found.findings, ROOM["deep"])
    ]
    quoted = list(sentences_of(reply(found.question, found.plan, shares).summary)) if ledger else []
    return bool(quoted) and coverage(question, " ".join(it.text for it in quoted)) > 0
