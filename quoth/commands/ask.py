"""`ask`: a short, checked answer from past research, with no web."""

import asyncio
import re

from quoth.concurrency import together
from quoth.document.blocks import sentences_of
from quoth.document.markdown import as_text
from quoth.errors import NotFoundError
from quoth.handoffs import Brief, Enquiry, Findings, Result
from quoth.library import Library
from quoth.records.documents import Passage
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.pages import Page, pages_of
from quoth.retrieval.queries import facets
from quoth.retrieval.ranking import Query, rank
from quoth.retrieval.subject import in_context, respelt
from quoth.team.allotment import ROOM, allot
from quoth.team.context import RunContext
from quoth.team.editor import Editor, Manuscript
from quoth.team.editor.material import Material
from quoth.team.editor.tools import Help
from quoth.team.guidance import load_guidance
from quoth.team.notices import alerted, notices_in
from quoth.team.quotes import plan_from_topic
from quoth.text.language import language_of
from quoth.text.terms import terms

_RECALLED = 100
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
    topic = " ".join(thread)
    plan = plan_from_topic(enquiry.question, language)
    await context.warm_ranker()
    await asyncio.to_thread(library.memory.catch_up, seconds=2)
    findings = [
        await _recall(context, f"q{number}", question.question, topic)
        for number, question in enumerate(plan.questions, start=1)
    ]
    ledger = Ledger()
    # Quotes cost no tokens, and the row that answers may be far down.
    allotted = allot(topic, findings, ROOM["quick" if context.has_model("editor") else "deep"])
    shares = [list(map(ledger.add, share)) for share in allotted]
    if not ledger:
        return Result(run=context.run.id, status="no_evidence", message=_UNKNOWN)
    brief, today = Brief(topic=topic, depth="quick"), context.run.created.date()
    material = Material(brief, plan, shares, today, await load_guidance(context))
    async with together() as start:
        start(context.warm_checker(language))
        help = Help(library.snapshots, calculates=False)
        result = _result(context, await Editor(material, help, context).answer())
    return alerted(result, await notices_in(context, result.evidence))


async def _recall(context: RunContext, name: str, question: str, topic: str) -> Findings:
    def pages(query: str) -> list[Page]:
        return pages_of(context.library.memory.passages(query, _RECALLED, private=True))

    def recall() -> list[Passage]:
        sought = question if question == topic else in_context(question, topic, pages(topic))
        found = pages(sought)
        if (spelt := respelt(sought, found)) != sought:
            found = pages(spelt)
        queries = [Query(spelt), *(Query(spelt, stress=each) for each in facets(question))]
        return [item.passage for item in rank(found, queries, spelt)]

    passages = await context.step(
        "researcher", name, "recall", question, list[Passage], lambda: asyncio.to_thread(recall)
    )
    findings = Findings(assignment=name, passages=tuple(passages))
    await context.hand("researcher", "editor", name, findings, f"{len(passages)} passages")
    return findings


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


def _leans_on_context(question: str) -> bool:
    return len(terms(question)) < _TERMS_TO_STAND_ALONE or bool(_POINTS_BACK.search(question))


def _result(context: RunContext, manuscript: Manuscript) -> Result:
    sentences = tuple(sentences_of(manuscript.body))
    cited = {name for sentence in sentences for name in sentence.evidence}
    if not cited:
        return Result(run=context.run.id, status="no_evidence", message=_UNKNOWN)
    return Result(
        run=context.run.id,
        status="complete",
        answer=as_text(manuscript.body),
        message="\n".join(f"Not found: {gap}" for gap in manuscript.gaps),
        sentences=sentences,
        evidence=tuple(item for item in manuscript.evidence if item.id in cited),
    )
