"""What a researcher does before a model's first turn, and with no model at all."""

from quoth.agent.messages import Call
from quoth.retrieval.queries import facets, keywords, short_query, without_remarks
from quoth.team.researcher.tools import ResearchTools
from quoth.text.terms import coverage, terms

_SEARCHES = 4
_WORTH_ANOTHER_ROUND = 0.05
"""The share of the ranking's weight that the last round's pages must have won."""


class Routine:
    def __init__(self, tools: ResearchTools):
        self._tools = tools
        self._pages = tools.pages
        self._rounds = 0
        self._known: set[str] = set()
        """The pages that had been read or tried when the last round began."""
        self._followed: set[str] = set()

    def opening(self, *, alone: bool) -> list[Call]:
        """Look in memory and search. With no model to think of better words, try the user's too."""
        assignment = self._pages.assignment
        queries = list(map(short_query, assignment.question.queries))
        topic = short_query(without_remarks(assignment.topic))
        if alone and topic not in queries and self._tools.effort.aside_results:
            self._pages.asides.add(topic)
            queries.append(topic)
        recall = [Call("recall", {})] if self._pages.recalled else []
        return [*recall, *(Call("search", {"query": query}) for query in dict.fromkeys(queries))]

    async def next_calls(self) -> list[Call]:
        """Follow the best passages' leads, until a round adds nothing."""
        ranked = await self._pages.best()
        gain = sum(item.weight for item in ranked if item.passage.source.url not in self._known)
        calls = []
        if self._rounds < self._tools.effort.rounds and gain >= _WORTH_ANOTHER_ROUND:
            self._rounds += 1
            self._known = set(self._pages.urls)
            calls = [*await self._reads(), *await self._searches()]
        return calls or [Call("submit_findings", {})]

    async def _reads(self) -> list[Call]:
        leads = (await self._pages.links(self._known | self._followed))[: self._tools.effort.links]
        self._followed.update(lead.url for lead in leads)
        return [Call("read", {"id": self._tools.previews.link_id(lead.url)}) for lead in leads]

    async def _searches(self) -> list[Call]:
        """Once the first pages show the subject, search for it with the question and its list."""
        assignment = self._pages.assignment
        question = assignment.question.question
        if self._rounds > 1 or question not in assignment.topic:
            return []
        about = await self._pages.subject()
        tried = {frozenset(terms(query)) for query in self._pages.searched}
        queries = {}
        for part in (question, "", *facets(question)):
            lacking = [word for word in about if coverage(word, part) < 1]
            query = short_query(" ".join((*lacking, *keywords(part))))
            if " " in query and (key := frozenset(terms(query))) not in tried:
                queries[key] = query
        is_whole = question == without_remarks(assignment.topic)
        chosen = list(queries.values())[: _SEARCHES if is_whole else 2]
        self._pages.asides.update(chosen[1:])
        return [Call("search", {"query": query}) for query in chosen]
