"""Sending researchers out, each with its question and what memory already holds on it."""

import asyncio
from collections.abc import Sequence
from itertools import chain

from quoth.concurrency import Start, all_of, together
from quoth.handoffs import Assignment, Brief, Depth, Findings, FollowUp, Question, Scope
from quoth.records.documents import Passage, Skipped
from quoth.records.steps import Shortfall
from quoth.retrieval.queries import short_query
from quoth.retrieval.selection import in_turn
from quoth.sources.fetch.urls import is_within
from quoth.team.context import RunContext
from quoth.team.guidance import Guidance
from quoth.team.reading.named import NamedCollection, private_documents
from quoth.team.reading.named_intake import Intake
from quoth.team.researcher import research
from quoth.team.researcher.read_pages import is_too_old
from quoth.team.web import Web
from quoth.text.counts import counted
from quoth.text.language import language_of

_RECALLED = 40
_NAMED = 3


class Fieldwork:
    def __init__(
        self, context: RunContext, brief: Brief, guidance: Guidance, web: Web, start: Start
    ):
        self.language = brief.language or language_of(brief.topic)
        self._context = context
        self._brief = brief
        self._guidance = guidance
        self._web = web
        self._start = start
        self._begun: dict[str, tuple[Question, asyncio.Task[Findings]]] = {}
        self._returned: dict[str, list[Findings]] = {}
        self._sent_to_web: set[str] = set()
        if brief.web:
            web.warm()
        self._ranker = start(context.warm_ranker())
        self._sources = start(self._open_sources())

    @property
    def searched(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(query for found in self._findings for query in found.searched))

    @property
    def web_queries(self) -> tuple[str, ...]:
        public = (found for found in self._findings if found.assignment in self._sent_to_web)
        queries = tuple(dict.fromkeys(query for found in public for query in found.searched))
        return queries or ((short_query(self._brief.topic),) if self._brief.web else ())

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        """A page that one researcher gave up on may have reached another."""
        read = {it.source.url for found in self._findings for it in found.passages}
        skipped = (
            each
            for found in self._findings
            for each in found.skipped
            if each.state != "unavailable" or each.url not in read
        )
        return tuple(
            {each.url: each for each in (*self._sources.result().skipped, *skipped)}.values()
        )

    @property
    def search_failure(self) -> str | None:
        return next(filter(None, (found.search_failure for found in self._findings)), None)

    @property
    def _findings(self) -> list[Findings]:
        """All that has come back, in an order that does not depend on who was quickest."""
        return [found for name in sorted(self._returned) for found in self._returned[name]]

    def begin(self, questions: Sequence[Question]) -> None:
        """Send researchers for these questions, and call back any who have another."""
        wanted = {f"q{number}": question for number, question in enumerate(questions, start=1)}
        for name, (question, _) in list(self._begun.items()):
            if wanted.get(name) != question:
                self._begun.pop(name)[1].cancel()
                self._returned.pop(name, None)
        for name, question in wanted.items():
            if name not in self._begun:
                self._begun[name] = question, self._start(self._answer(name, question))

    async def investigate(self, questions: Sequence[Question]) -> list[Findings]:
        """Return the findings for each of the plan's questions."""
        self.begin(questions)
        return [await self._begun[f"q{at + 1}"][1] for at in range(len(questions))]

    async def follow_up(
        self, assignment: str, request: FollowUp, *, private: bool
    ) -> list[Passage]:
        """Research a question from the editor. If it has seen private text, the web is not told."""
        await self._context.hand("editor", "coordinator", assignment, request, request.question)
        question = Question(
            heading=request.query, question=request.question, queries=(request.query,)
        )
        found = await self._answer(assignment, question, public=not private, follow_up=True)
        return list(found.passages)

    async def _open_sources(self) -> NamedCollection:
        """Return what the user named, with their other private documents only if they asked."""
        brief, context, library = self._brief, self._context, self._context.library
        intake = Intake(library, self._web, context.emit)
        own, results, refused = (
            await asyncio.to_thread(private_documents, library, self._web)
            if brief.my_files
            else ([], {}, [])
        )
        if brief.sources or own:
            async with context.reading_time():
                await intake.take(list(dict.fromkeys((*brief.sources, *own))))
        skipped = (*intake.skipped, *refused)
        # One of their other documents that has been deleted is no loss. It is only listed.
        lost = [
            *intake.unread(brief.sources),
            *(each for each in intake.unread(own) if each.state != "gone"),
        ]
        if lasting := [each for each in dict.fromkeys(lost) if each.state != "unavailable"]:
            context.fall_short(
                unread_sources(lasting, "Put that right or leave it out, and research again.")
            )
        if unavailable := [each for each in skipped if each.state == "unavailable"]:
            context.fall_short(unread_sources(unavailable))
        return NamedCollection(library, intake.sources | results, skipped)

    async def _answer(
        self, name: str, question: Question, *, public: bool = True, follow_up: bool = False
    ) -> Findings:
        """A researcher has the web or private text, never both: so two may share a question."""
        brief = self._brief
        depth = "quick" if follow_up else brief.depth

        async def on_the_web() -> list[Findings]:
            if not (brief.web and public):
                return []
            self._sent_to_web.add(name)
            async with together() as start:
                early = start(self._web.look_ahead(question.queries))
                recalled = await self._recall(name, question)
                found = await self._send(self._assignment(name, question, "web", depth, recalled))
                early.cancel()
            return [found]

        async def in_the_sources() -> list[Findings]:
            if not ((await asyncio.shield(self._sources)).sources or brief.sources):
                return []
            own = f"{name}-files" if brief.web else name
            return [await self._send(self._assignment(own, question, "sources", depth))]

        self._returned[name] = list(chain(*await all_of([on_the_web(), in_the_sources()])))
        return _merged(name, self._returned[name])

    async def _recall(self, name: str, question: Question) -> list[Passage]:
        """Return what past research holds from the web."""
        if self._brief.fresh:
            return []
        query = " ".join(dict.fromkeys((question.question, *question.queries)))

        async def recall() -> list[Passage]:
            # Memory ends as the run begins, or the quickest researcher's pages would pass for
            # past research with the others.
            after, before = self._context.reuse_after(fresh=False), self._context.run.created
            memory = self._context.library.memory
            return await asyncio.to_thread(
                memory.passages,
                query,
                _RECALLED,
                private=False,
                retrieved_after=after,
                before=before,
            )

        found = await self._context.step(
            "coordinator", name, "recall", query, list[Passage], recall
        )
        avoided = self._guidance.preferences.avoid
        return [
            passage
            for passage in found
            # The journal of a run that 0.1 began may hold private passages.
            if not passage.source.private
            and not is_within(passage.source.url, avoided)
            and not is_too_old(passage.source, self._brief.since)
        ]

    def _assignment(
        self,
        name: str,
        question: Question,
        scope: Scope,
        depth: Depth,
        recalled: Sequence[Passage] = (),
    ) -> Assignment:
        return Assignment(
            id=name,
            topic=self._brief.topic,
            question=question,
            scope=scope,
            depth=depth,
            language=self.language,
            since=self._brief.since,
            recalled=tuple(recalled),
            guidance=self._guidance.for_research,
        )

    async def _send(self, assignment: Assignment) -> Findings:
        name = assignment.id
        await self._context.hand(
            "editor", "researcher", name, assignment, assignment.question.question
        )
        found = await self._research(assignment)
        sources = {passage.source.id for passage in found.passages}
        summary = (
            f"{counted(len(found.passages), 'passage')} from {counted(len(sources), 'source')}"
        )
        await self._context.hand("researcher", "editor", name, found, summary)
        return found

    async def _research(self, assignment: Assignment) -> Findings:
        await asyncio.shield(self._ranker)
        if assignment.scope == "sources":
            return await research(assignment, self._sources.result(), self._context)
        return await self._web.research(assignment, self._context)


def unread_sources(skipped: Sequence[Skipped], remedy: str = "") -> Shortfall:
    named = " ".join(f"{each.url}: {each.reason}" for each in skipped[:_NAMED])
    message = f"{len(skipped)} of your sources could not be read. {named}"
    return Shortfall(cause="source", message=message, remedy=remedy)


def _merged(name: str, findings: Sequence[Findings]) -> Findings:
    # What one researcher missed, the other may have found.
    gaps = findings[0].gaps if findings and all(found.gaps for found in findings) else ()
    chosen = tuple(key for found in findings for key in found.chosen)
    passages = tuple(in_turn(*(found.passages for found in findings)))
    return Findings(assignment=name, passages=passages, chosen=chosen, gaps=gaps)
