"""The note-taker: looks up related notes, then writes, extends and links them."""

import asyncio
from collections.abc import Sequence
from itertools import chain, islice
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from quoth.agent.loop import Rules
from quoth.agent.messages import Call
from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.checking.review.gate import Gate
from quoth.checking.review.known import Known
from quoth.checking.review.reviewer import Reviewer
from quoth.document.blocks import bullets, sentences_of
from quoth.document.reader.drafts import parse_draft
from quoth.document.sentence import Sentence
from quoth.errors import ToolError
from quoth.handoffs import NoteDraft
from quoth.library.notes import Notes
from quoth.library.notes.access import NoteAccess
from quoth.prompts import show_evidence, within
from quoth.records import Record
from quoth.retrieval.queries import short_query
from quoth.team.editor.material import Material
from quoth.team.note_taker.rules import has_whole, quoted_notes
from quoth.team.roles import Team

MAX_NOTES = 8
_EVIDENCE_TOKENS = 3500
_OUTPUT_TOKENS = 1200
_RELATED = 4
_CANDIDATES = 40


class NoteStatement(BaseModel):
    text: str
    evidence: list[str]


Statements = Annotated[list[NoteStatement], Field(min_length=1)]


class Related(Record):
    title: str
    statements: tuple[str, ...]
    tags: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((f"{self.title}:", *self.statements, *(f"#{tag}" for tag in self.tags)))


class NoteLink(NamedTuple):
    note: str
    other: str


class NoteTaker:
    """Drafts are only collected here. They are filed once the run has a report."""

    def __init__(self, material: Material, notes: Notes, team: Team):
        self._material = material
        self._ledger = material.ledger
        self._notes = notes
        self._team = team
        self._known = Known(self._ledger, material.request)
        self._drafts: list[NoteDraft] = []
        self._links: list[NoteLink] = []
        self._related: list[str] = []

    async def take_notes(self) -> list[NoteDraft]:
        """Return checked drafts. If the model's come to nothing, quotes are kept instead."""
        return await self._attempt(use_model=True) or await self._attempt(use_model=False)

    async def _attempt(self, *, use_model: bool) -> list[NoteDraft]:
        self._drafts = []
        writing = (self.write_note, self.extend_note, self.link_notes)
        task = Task(
            role="note-taker",
            assignment="notes" if use_model else "quoted-notes",
            prompt=await self._prompt(),
            tools=[
                Tool.of(self.find_notes),
                *(Tool.of(tool, replay=False) for tool in writing),
                Tool.of(self.finish, final=True),
            ],
            opening=[Call("find_notes", {"query": short_query(self._material.brief.topic)})],
            observe=self._observe,
            max_output=_OUTPUT_TOKENS,
        )
        await self._team.work(task, Rules(self._next_calls), use_model=use_model)
        checked = await self._checked(self._drafts)
        kept = [draft for draft in checked if draft.title and draft.statements]
        return [self._linked(draft, kept) for draft in kept]

    async def find_notes(self, query: str) -> list[Related]:
        """Look up existing notes."""
        return await asyncio.to_thread(self._find, query)

    def _find(self, query: str) -> list[Related]:
        brief = self._material.brief.model_dump_json()
        access = NoteAccess(self._notes.store.archive, brief, self._material.evidence)
        shown = filter(None, map(access.shown, self._notes.related(query, _CANDIDATES)))
        return [
            Related(title=note.title, statements=self._notes.gist(note), tags=note.tags)
            for note in islice(shown, _RELATED)
        ]

    def write_note(self, title: str, statements: Statements, tags: Sequence[str] = ()) -> NoteDraft:
        """Start a note on a new subject."""
        return NoteDraft(title=title, statements=self._read(statements), tags=tuple(tags))

    def extend_note(self, title: str, statements: Statements, conflicts: bool = False) -> NoteDraft:
        """Add to an existing note."""
        if title not in self._related:
            raise ToolError("No note that you found has that title. Use write_note.")
        conflict = title if conflicts else None
        sentences = self._read(statements)
        return NoteDraft(title=title, statements=sentences, extends=title, conflicts_with=conflict)

    def link_notes(self, title: str, other_title: str) -> NoteLink:
        """Link two notes."""
        return NoteLink(note=title, other=other_title)

    def finish(self) -> str:
        """End your work."""
        return "finished"

    def _observe(self, call: Call, result: list[Related] | NoteDraft | NoteLink) -> str:
        if isinstance(result, list):
            self._related += (note.title for note in result)
            return "\n".join(map(str, result)) or "None yet."
        if isinstance(result, NoteLink):
            self._links.append(result)
        elif len(self._drafts) == MAX_NOTES:
            return "Not kept: that is enough notes. Call finish."
        else:
            self._drafts.append(result)
        return "Done."

    async def _next_calls(self) -> list[Call]:
        digest = None if self._drafts else await self._material.digest()
        calls = quoted_notes(self._material, digest, self._related) if digest else []
        return [*calls, Call("finish", {})]

    async def _prompt(self) -> str:
        room = min(_EVIDENCE_TOKENS, await self._team.context_tokens("note-taker") // 4)
        shown = within(self._material.best_first, room)
        return f"{self._material.preamble}\n\n{show_evidence(shown)}"

    def _read(self, statements: Sequence[NoteStatement]) -> tuple[Sentence, ...]:
        return tuple(chain.from_iterable(map(self._sentences, statements)))

    def _sentences(self, statement: NoteStatement) -> list[Sentence]:
        cited = [item for name in statement.evidence if (item := self._ledger.get(name))]
        ids = tuple(item.id for item in cited)
        if any(has_whole(item.passage.text, statement.text) for item in cited):
            return [Sentence(text=statement.text, evidence=ids, kind="quote")]
        return [
            sentence.model_copy(update={"evidence": sentence.evidence or ids})
            for sentence in sentences_of(parse_draft(statement.text))
        ]

    async def _checked(self, drafts: Sequence[NoteDraft]) -> list[NoteDraft]:
        """A note keeps only what is supported, since it will be read with no report around it."""
        statements = bullets((each,) for draft in drafts for each in draft.statements)
        reviewer = Reviewer(self._team, self._known, "notes")
        cases = await reviewer.cases([statements]) if statements.items else []
        sound = {it.claim.sentence: it.sentence for it in cases if it.sentence.is_grounded}

        def kept(draft: NoteDraft) -> NoteDraft:
            own = tuple(sound[each] for each in draft.statements if each in sound)
            return Gate(self._known).note(draft.model_copy(update={"statements": own}))

        return await asyncio.to_thread(list, map(kept, drafts))

    def _linked(self, draft: NoteDraft, drafts: Sequence[NoteDraft]) -> NoteDraft:
        """Add the links that were asked for. Notes from one run belong together in any case."""
        asked = (title for link in self._links if draft.title in link for title in link)
        titles = dict.fromkeys((*asked, *(other.title for other in drafts)))
        links = tuple(title for title in titles if title != draft.title)
        return draft.model_copy(update={"links": links})
