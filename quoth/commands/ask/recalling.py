"""Where a question looks: the conversation's own sources, and then the whole archive."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import product

from quoth.commands.ask.conversation import Conversation
from quoth.commands.ask.follow_ups import meanings, points_back, with_subject
from quoth.commands.ask.pointed import Point
from quoth.document.blocks import all_text
from quoth.handoffs import Findings, FollowUp, Plan
from quoth.library import Library
from quoth.records import Record
from quoth.records.documents import Evidence, Passage
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.pages import Page, page_of, pages_of
from quoth.retrieval.queries import facets, sure_names
from quoth.retrieval.ranking import Query, rank
from quoth.retrieval.selection import in_turn
from quoth.retrieval.subject import in_context, respelt
from quoth.team.allotment import ROOM, allot
from quoth.team.quotes import plan_from_topic, question_from_line, reply
from quoth.text.language import language_of
from quoth.text.terms import coverage

_RECALLED = 100
_DOCUMENTS = 10
_QUOTES_TRIED = 2
_MOST = 0.6


class Recall:
    def __init__(self, library: Library, conversation: Conversation):
        self.library = library
        self._conversation = conversation

    def nearby(self, query: str) -> list[Page]:
        """Return the best of the sources that the report and the earlier answers drew on."""
        library = self.library
        best = dict.fromkeys((*library.memory.documents(query, self._own), *self._own))
        return [page_of(it) for it in map(library.snapshots.get, list(best)[:_DOCUMENTS]) if it]

    def anywhere(self, query: str) -> list[Page]:
        memory = self.library.memory
        return pages_of(memory.passages(query, _RECALLED, private=True, among=self._held))

    def may_answer(self, passage: Passage) -> bool:
        """A passage that was cited earlier counts while its text is still the stored one."""
        return passage.source.id in self._own

    @cached_property
    def _held(self) -> list[str] | None:
        named = self._conversation.enquiry.sources
        found = (each for text in named for each in self.library.snapshots.addressed(text))
        return list(dict.fromkeys(found)) if named else None

    @cached_property
    def _own(self) -> list[str]:
        cited = dict.fromkeys(item.passage.source.id for item in self._conversation.evidence)
        latest = dict.fromkeys(filter(None, map(self.library.snapshots.successor, cited)))
        return [each for each in latest if self._held is None or each in self._held]


class Recalled(Record):
    question: str
    """As it was understood."""
    plan: Plan
    findings: tuple[Findings, ...]
    """For each of the plan's questions."""

    def without(self, passages: set[Passage]) -> "Recalled":
        findings = (
            Findings(
                assignment=own.assignment,
                passages=tuple(it for it in own.passages if it not in passages),
            )
            for own in self.findings
        )
        return self.model_copy(update={"findings": tuple(findings)})

    def shares(self, room: int) -> list[list[Evidence]]:
        ledger = Ledger()
        return [list(map(ledger.add, own)) for own in allot(self.question, self.findings, room)]


def for_a_model(recall: Recall, conversation: Conversation, meant: FollowUp) -> Recalled:
    """The model decides, so it sees all: the conversation's sources, its citations, the rest."""
    asked = meant.question
    near, far = (
        _ranked(look(f"{asked} {meant.query}"), asked, [meant.query])
        for look in (recall.nearby, recall.anywhere)
    )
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
    alone = partial(_by_parts, question, partial(_as_it_stands, recall))
    if not conversation.has_begun:
        return alone()
    may_stand_alone = not points_back(question)
    if may_stand_alone and _begins_a_subject(recall, question):
        return alone()
    meant = meanings(conversation)
    for look, meaning in product((recall.nearby, recall.anywhere), meant):
        found = _by_parts(meaning.question, partial(_in_context, recall, look, meaning.subject))
        point = Point(*meaning, recall.library.memory)
        for _ in range(_QUOTES_TRIED):
            text, used = _quoted(found)
            if text and point.is_met_by(text):
                return found
            found = found.without(used)
    # A name keeps the answer from being about something else.
    if may_stand_alone and sure_names(question) and _quoted(found := alone())[0]:
        return found
    return _by_parts(meant[0].question, lambda *_: [])


def _by_parts(topic: str, look: Callable[[str, str], Sequence[Passage]]) -> Recalled:
    plan = plan_from_topic(topic, language_of(topic))
    findings = (
        Findings(assignment=f"q{number}", passages=tuple(look(each.question, topic)))
        for number, each in enumerate(plan.questions, start=1)
    )
    return Recalled(question=topic, plan=plan, findings=tuple(findings))


def _as_it_stands(recall: Recall, part: str, topic: str) -> list[Passage]:
    sought = part if part == topic else in_context(part, topic, recall.anywhere(topic))
    found = recall.anywhere(sought)
    if (spelt := respelt(sought, found)) != sought:
        found = recall.anywhere(spelt)
    return _ranked(found, spelt, facets(part))


def _in_context(
    recall: Recall, look: Callable[[str], list[Page]], subject: str, part: str, topic: str
) -> list[Passage]:
    """A source that is new to the conversation must show that it is on its subject."""
    sought = part if part == topic else with_subject(part, subject)
    pages = look(sought)
    if not subject:
        return _ranked(pages, sought, facets(part))
    return [
        each
        for each in Point(respelt(sought, pages), subject, recall.library.memory).passages(pages)
        if recall.may_answer(each) or coverage(subject, f"{each.place} {each.text}") > _MOST
    ]


def _ranked(pages: Sequence[Page], question: str, stressed: Sequence[str]) -> list[Passage]:
    queries = [Query(question), *(Query(question, stress=each) for each in stressed)]
    return [item.passage for item in rank(pages, queries, question)]


def _begins_a_subject(recall: Recall, question: str) -> bool:
    """Say whether it all but spells the title of a source that is new to the conversation."""
    return any(
        coverage(page.source.title, question) > _MOST and not recall.may_answer(page.passages[0])
        for page in recall.anywhere(question)
    )


def _quoted(found: Recalled) -> tuple[str, set[Passage]]:
    """Return what quote mode would answer, with its sources' names, and the passages used."""
    shares = found.shares(ROOM["deep"])
    said = list(all_text(reply(found.question, found.plan, shares).summary if any(shares) else ()))
    cited = {name for each in said for name in each.evidence}
    used = {item.passage for share in shares for item in share if item.id in cited}
    return " ".join(each.text for each in said), used
