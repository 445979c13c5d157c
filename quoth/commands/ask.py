"""`ask`: a short, checked answer from past research, with no web."""

import asyncio
import re

from quoth.concurrency import together
from quoth.document.blocks import sentences_of
from quoth.document.markdown import as_text
from quoth.errors import NotFoundError
from quoth.events import as_notices, from_threads
from quoth.handoffs import Brief, Enquiry, Findings, Plan, Result
from quoth.library import Library
from quoth.records.documents import Passage
from quoth.retrieval import relevance
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.queries import keywords, subject
from quoth.team.answerable import answers
from quoth.team.context import RunContext
from quoth.team.editor import Editor, Manuscript
from quoth.team.editor.material import Material
from quoth.team.editor.tools import Help
from quoth.team.guidance import load_guidance
from quoth.team.quotes import question_from_line
from quoth.text.language import language_of
from quoth.text.terms import terms

_RECALLED = 16
_LEFT_TO_A_MODEL = 0.25
"""A model can still reply that the passages hold no answer, so it gets the doubtful cases."""
_EARLIER_QUESTIONS = 3
_TERMS_TO_STAND_ALONE = 4
_POINTS_BACK = re.compile(
    r"^(and|but|so|what about|how about)\b|\b(it|its|that|this|they|them|their|those|these)\b"
    r"|[它这那其呢]",
    re.IGNORECASE,
)
_UNKNOWN = 'Past research does not answer that. To look into it, run: quoth "QUESTION"'


async def answer(context: RunContext) -> Result:
    enquiry = Enquiry.model_validate(context.run.input)
    library, language = context.library, language_of(enquiry.question)
    thread = await asyncio.to_thread(_thread, library, enquiry)
    sought = _standing_alone(thread)

    def recall() -> list[Passage]:
        library.memory.catch_up(seconds=2)
        return library.memory.passages(sought, _RECALLED, private=True)

    passages = await context.step(
        "researcher", "q1", "recall", sought, list[Passage], lambda: asyncio.to_thread(recall)
    )
    findings = Findings(assignment="q1", passages=tuple(passages))
    embedder = await context.embedder() if passages else None
    leeway = _LEFT_TO_A_MODEL * context.has_model("editor")
    if not await asyncio.to_thread(answers, sought, passages, embedder, leeway=leeway):
        return Result(run=context.run.id, status="no_evidence", message=_UNKNOWN)
    await context.hand("researcher", "editor", "q1", findings, f"{len(passages)} passages")

    # Recall has kept to the subject, which would now only outweigh what is asked about it.
    asked = enquiry.question if keywords(enquiry.question) else sought
    plan = Plan(title="", language=language, questions=(question_from_line(asked),))
    share = list(map(Ledger().add, passages))
    brief, today = Brief(topic=" ".join(thread), depth="quick"), context.run.created.date()
    material = Material(brief, plan, [share], today, embedder, await load_guidance(context))
    if not context.has_model("editor"):
        emit = from_threads(context.emit)
        await asyncio.to_thread(relevance.load, as_notices(emit))
    async with together() as start:
        start(context.warm_checker(language))
        manuscript = await Editor(
            material, Help(library.snapshots, calculates=False), context
        ).answer()
    return _result(context, manuscript)


def _thread(library: Library, enquiry: Enquiry) -> list[str]:
    """Return the question, after as many earlier ones as it needs to make sense."""
    report = enquiry.about and library.runs.report(enquiry.about)
    if enquiry.about and not report:
        raise NotFoundError(f"There is no report called {enquiry.about!r} in this workspace.")
    thread = [enquiry.question]
    while enquiry.after and _leans_on_context(thread[0]) and len(thread) <= _EARLIER_QUESTIONS:
        run = library.runs.get(enquiry.after)
        thread.insert(0, run.topic[:500])
        enquiry = Enquiry.model_validate(run.input) if run.kind == "ask" else Enquiry(question="")
    if report and _leans_on_context(thread[0]):
        thread.insert(0, report.topic[:500])
    return thread


def _standing_alone(thread: list[str]) -> str:
    """Add only the earlier questions' subject, since all their words would drown the last."""
    *earlier, question = thread
    borrow = subject if keywords(question) else keywords
    borrowed = dict.fromkeys(word for each in earlier for word in borrow(each))
    return " ".join((question, *(word for word in borrowed if word not in question)))


def _leans_on_context(question: str) -> bool:
    return len(terms(question)) < _TERMS_TO_STAND_ALONE or bool(_POINTS_BACK.search(question))


def _result(context: RunContext, manuscript: Manuscript) -> Result:
    sentences = tuple(sentences_of(manuscript.body))
    cited = {name for sentence in sentences for name in sentence.evidence}
    if not sentences:
        return Result(run=context.run.id, status="no_evidence", message=_UNKNOWN)
    return Result(
        run=context.run.id,
        status="complete",
        answer=as_text(manuscript.body),
        sentences=sentences,
        evidence=tuple(item for item in manuscript.evidence if item.id in cited),
    )
