"""A question from start to end."""

import asyncio
from dataclasses import dataclass

from quoth.commands.ask.conversation import Conversation
from quoth.commands.ask.follow_ups import read_by_model
from quoth.commands.ask.own_words import own_words
from quoth.commands.ask.recalling import Recall, Recalled, for_a_model, for_quoting
from quoth.concurrency import together
from quoth.document.blocks import Blocks, sentences_of
from quoth.document.markdown import as_text
from quoth.handoffs import Brief, Depth, Result
from quoth.library import Library
from quoth.records.documents import Evidence
from quoth.records.notes import Hit, as_the_users
from quoth.retrieval.queries import is_open_ended, keywords, sure_names
from quoth.team.allotment import ROOM
from quoth.team.context import RunContext
from quoth.team.editor import Editor
from quoth.team.editor.material import Material
from quoth.team.editor.tools import Help
from quoth.team.guidance import load_guidance
from quoth.team.notices import alerted, notices_in
from quoth.text.counts import counted
from quoth.text.language import language_of


@dataclass
class _InConversation(Material):
    before: str = ""
    typed: str = ""

    @property
    def preamble(self) -> str:
        return f"{self.before}\n\n{super().preamble}".strip()

    @property
    def request(self) -> str:
        """Only what the user typed. A model's reading of it vouches for no figure."""
        return f"Today: {self.today}\n{self.typed}"


@dataclass(frozen=True)
class _Answer:
    blocks: Blocks = ()
    evidence: tuple[Evidence, ...] = ()
    gaps: tuple[str, ...] = ()


async def answer(context: RunContext) -> Result:
    library = context.library
    conversation = await asyncio.to_thread(Conversation.before, context.run, library)
    await context.warm_ranker()
    await asyncio.to_thread(library.memory.catch_up, seconds=2)
    recall, has_model = Recall(library, conversation), context.has_model("editor")
    if conversation.report and not has_model and _wants_a_summary(conversation.question):
        meant, found = conversation.report.topic, _summary(conversation, recall)
    else:
        recalled = await _recall(context, conversation, recall)
        meant, found = recalled.question, await _write(context, conversation, recalled)
    notes = await asyncio.to_thread(_from_notes, library, conversation, meant)
    result = _result(context, conversation, meant, found, notes)
    return alerted(result, await notices_in(context, result.evidence))


def _from_notes(library: Library, conversation: Conversation, meant: str) -> list[Hit]:
    """A note on whom the question names need not say what the report is about."""
    asked = conversation.question
    if conversation.enquiry.sources:
        return []
    found = own_words(library, meant)
    return found or (own_words(library, asked) if asked != meant and sure_names(asked) else [])


def _wants_a_summary(question: str) -> bool:
    """A bare "Why?" has no words of its own either, but asks of the last answer."""
    return bool(keywords(question)) and is_open_ended(question)


def _summary(conversation: Conversation, recall: Recall) -> _Answer:
    """The report opens with its own summary, which has been checked already."""
    assert conversation.report
    report = conversation.report
    evidence = tuple(item for item in report.evidence if recall.may_answer(item.passage))
    ids = {item.id for item in evidence}
    left = report.revised(lambda it: [it] * ids.issuperset(it.evidence))
    return _Answer(left.summary or left.body[:2], evidence)


async def _recall(context: RunContext, conversation: Conversation, recall: Recall) -> Recalled:
    has_model = context.has_model("editor")
    meant = (
        await read_by_model(conversation, context) if has_model and conversation.has_begun else None
    )

    def look() -> Recalled:
        return (
            for_a_model(recall, conversation, meant) if meant else for_quoting(recall, conversation)
        )

    sought = meant.question if meant else conversation.question
    recalled = await context.step(
        "researcher", "question", "recall", sought, Recalled, lambda: asyncio.to_thread(look)
    )
    for each in recalled.findings:
        count = counted(len(each.passages), "passage")
        await context.hand("researcher", "editor", each.assignment, each, count)
    return recalled


async def _write(context: RunContext, conversation: Conversation, recalled: Recalled) -> _Answer:
    has_model = context.has_model("editor")
    # Quotes cost no tokens, and the row that answers may be far down.
    depth: Depth = "deep" if not has_model else "standard" if conversation.has_begun else "quick"
    if not any(shares := recalled.shares(ROOM[depth])):
        return _Answer()
    before = conversation.shown(await context.context_tokens("editor")) if has_model else ""
    if has_model and recalled.question != conversation.question:
        before += f"\n\nThe request below was put as: {conversation.question}"
    material = _InConversation(
        *(Brief(topic=recalled.question, depth="quick"), recalled.plan, shares),
        *(context.run.created.date(), await load_guidance(context)),
        before=before,
        typed="\n".join(conversation.asked),
    )
    async with together() as start:
        start(context.warm_checker(language_of(conversation.question)))
        help = Help(context.library.snapshots, calculates=False)
        manuscript = await Editor(material, help, context).answer()
    return _Answer(manuscript.body, manuscript.evidence, manuscript.gaps)


def _result(
    context: RunContext, conversation: Conversation, meant: str, found: _Answer, notes: list[Hit]
) -> Result:
    cited = {name for sentence in sentences_of(found.blocks) for name in sentence.evidence}
    blocks = found.blocks if cited else ()
    is_short = bool(found.gaps) if cited else not notes
    # The question as it was understood may hold words of a private text.
    topic = conversation.question if conversation.is_private else meant
    if cited or notes:
        message = "\n".join(f"Not found: {gap}" for gap in found.gaps if cited)
    elif conversation.enquiry.sources:
        message = "The sources that you named do not answer that."
    else:
        message = "Past research does not answer that."
    return Result(
        run=context.run.id,
        status="complete" if cited or notes else "no_evidence",
        answer="\n\n".join(filter(None, (*map(as_the_users, notes), as_text(blocks)))),
        message=message,
        blocks=blocks,
        sentences=tuple(sentences_of(blocks)),
        evidence=tuple(item for item in found.evidence if item.id in cited),
        from_notes=tuple(notes),
        meant=meant,
        to_research=topic if is_short else "",
    )
