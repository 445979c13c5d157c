"""From a checked sentence with evidence ids to a statement that stands on its own."""

from collections.abc import Mapping

from quoth.document.excerpts import excerpts
from quoth.document.sentence import Sentence, Verdict
from quoth.records.documents import Evidence, Passage
from quoth.records.notes import Citation, Statement
from quoth.text.markup import one_line

_MAX_PASSAGES = 3


def cited_by(sentence: Sentence, evidence: Mapping[str, Evidence]) -> list[Evidence]:
    return [evidence[name] for name in sentence.evidence if name in evidence][:_MAX_PASSAGES]


def passages_of(sentence: Sentence, evidence: Mapping[str, Evidence]) -> list[Passage]:
    return [item.passage for item in cited_by(sentence, evidence)]


def statement_of(sentence: Sentence, evidence: Mapping[str, Evidence]) -> Statement | None:
    """Return None for what a note must not hold: an opinion, or a claim with no source for it."""
    text, passages = one_line(sentence.text), passages_of(sentence, evidence)
    if sentence.kind == "judgement" or sentence.verdict == Verdict.CONTRADICTED:
        return None
    if not text or not passages:
        return None
    confirmed = sentence.verdict == Verdict.SUPPORTED
    verbatim = [_citation(text, passage) for passage in passages if text in one_line(passage.text)]
    citations = verbatim[:1] or [
        _citation(one_line(item.passage.text[start:end]), item.passage)
        for item in cited_by(sentence, evidence)
        for start, end in excerpts(item, [sentence])
    ]
    return Statement(text=text, citations=tuple(citations), confirmed=confirmed)


def _citation(quote: str, passage: Passage) -> Citation:
    source = passage.source
    return Citation(
        quote=quote, title=passage.place, url=source.url, retrieved=source.retrieved.date()
    )
