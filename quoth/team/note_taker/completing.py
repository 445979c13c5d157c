"""Holding the drafts to the finished report, which the note-taker worked beside and never saw."""

from collections.abc import Iterator, Sequence

from quoth.document.blocks import Blocks, sentences_of
from quoth.document.claims import claims_of, is_lead_in
from quoth.document.report import Report
from quoth.document.sentence import Sentence
from quoth.handoffs import NoteDraft
from quoth.records.documents import Evidence
from quoth.team.note_taker.naming import tags_for
from quoth.text.terms import coverage

_ON_ITS_SUBJECT = 0.6
_MOST_LATE_STATEMENTS = 8


def completed(
    drafts: Sequence[NoteDraft], report: Report, first_found: Sequence[Evidence]
) -> list[NoteDraft]:
    """Drop what rests on sources that the editor did not use, and add what it found later."""
    grounded = [each for each in report.sentences if each.is_grounded]
    sources = {item.id: item.passage.source.url for item in report.evidence}
    used = {sources.get(name) for each in grounded for name in each.evidence}
    if _answers_nothing(report):
        return []
    kept = [
        draft.model_copy(update={"statements": own})
        for draft in drafts
        if (own := tuple(it for it in draft.statements if used & {*map(sources.get, it.evidence)}))
    ]
    later = sources.keys() - {item.id for item in first_found}
    for heading, blocks in (("", report.summary), *((s.heading, s.parts) for s in report.sections)):
        new = [each for each in _statements(blocks) if later.intersection(each.evidence)]
        if new:
            _place(kept, report, heading, tuple(new[:_MOST_LATE_STATEMENTS]))
    return kept


def _answers_nothing(report: Report) -> bool:
    opening = list(sentences_of(report.summary))
    has_answer = any(each.is_grounded for each in opening)
    return not has_answer and any(each.nature == "missing" for each in opening)


def _statements(blocks: Blocks) -> Iterator[Sentence]:
    """Yield the checked facts, each with the heads or the lead-in that it needs."""
    for claim in claims_of(blocks):
        sentence = claim.sentence
        is_fact = sentence.is_grounded and sentence.nature == "stated"
        if is_fact and claim.form in ("prose", "cell") and not is_lead_in(sentence.text):
            yield sentence.changed(text=claim.statement, styled=())


def _place(
    drafts: list[NoteDraft], report: Report, heading: str, new: tuple[Sentence, ...]
) -> None:
    """Add to the draft on that subject, or else begin one."""
    title = ": ".join(filter(None, (report.title, heading)))
    text = "\n".join(each.text for each in new)
    for at, draft in enumerate(drafts):
        if coverage(draft.title, f"{heading} {text}") >= _ON_ITS_SUBJECT:
            drafts[at] = draft.model_copy(update={"statements": (*draft.statements, *new)})
            return
    cited = {name for each in new for name in each.evidence}
    passages = [item.passage for item in report.evidence if item.id in cited]
    tags = tuple(tags_for(report.topic, passages, text))
    links = tuple(each.title for each in drafts)
    drafts.append(NoteDraft(title=title, statements=new, tags=tags, links=links))
