"""What a researcher does before a model's first turn, and with no model at all."""

from collections.abc import Sequence

from quoth.agent.messages import Call
from quoth.retrieval.queries import keyword_query, keywords, query_terms, short_query, subject
from quoth.retrieval.ranking import Ranked
from quoth.team.researcher.leads import best_headings, in_their_words, respelt
from quoth.team.researcher.tools import ResearchTools

_WORTH_ANOTHER_ROUND = 0.05
"""The share of the ranking's weight that the last round's pages must have won."""


class Routine:
    def __init__(self, kit: ResearchTools):
        self._kit = kit
        self._desk = kit.desk
        self._rounds = 0
        self._known: set[str] = set()
        """The pages that had been read or tried when the last round began."""
        self._followed: set[str] = set()

    def opening(self) -> list[Call]:
        """Look in memory, then search for the question, and for the topic in the user's words."""
        assignment = self._desk.assignment
        queries = list(map(short_query, assignment.question.queries))
        topic = short_query(assignment.topic)
        if topic not in queries and self._kit.effort.aside_results:
            self._desk.asides.add(topic)
            queries.append(topic)
        recall = [Call("recall", {})] if self._desk.recalled else []
        return [*recall, *(Call("search", {"query": query}) for query in dict.fromkeys(queries))]

    async def next_calls(self) -> list[Call]:
        """Follow the best passages' leads, until a round adds nothing."""
        ranked = await self._desk.best()
        gain = sum(item.weight for item in ranked if item.passage.source.url not in self._known)
        calls = []
        if self._rounds < self._kit.effort.rounds and gain >= _WORTH_ANOTHER_ROUND:
            self._rounds += 1
            self._known = set(self._desk.urls)
            calls = [*await self._reads(), *self._searches(ranked)]
        return calls or [Call("submit_findings", {})]

    async def _reads(self) -> list[Call]:
        leads = (await self._desk.links(self._known | self._followed))[: self._kit.effort.links]
        self._followed.update(lead.url for lead in leads)
        return [Call("read", {"id": self._kit.previews.link_id(lead.url)}) for lead in leads]

    def _searches(self, ranked: list[Ranked]) -> list[Call]:
        """Ask again in the sources' own words, and for what their headings add."""
        question = self._desk.assignment.question.question
        about = subject(question)
        spelt = respelt(ranked, question)
        reworded = [_joined(about[:1], in_their_words(ranked, question))]
        if spelt != keywords(question):
            reworded.append(keyword_query(" ".join(spelt)))
        headings = self._new([_joined(about, each) for each in best_headings(ranked, question)])
        queries = [*self._new(reworded), *headings[: self._kit.effort.headings]]
        self._desk.asides.update(queries)
        return [Call("search", {"query": query}) for query in queries]

    def _new(self, queries: list[str]) -> list[str]:
        tried = [set(query_terms(query)) for query in self._desk.searched]
        return [query for query in queries if " " in query and set(query_terms(query)) not in tried]


def _joined(about: Sequence[str], words: Sequence[str]) -> str:
    """Put the subject before the words, unless they spell it out already."""
    spelt = [word.casefold() for word in words]
    lacking = [name for name in about if not any(w.startswith(name.casefold()) for w in spelt)]
    return " ".join((*lacking, *words))
