"""Rewriting the sentences whose evidence has changed, and no others."""

import asyncio
from collections.abc import Iterator, Sequence

from quoth.checking.review.known import Known
from quoth.checking.review.reviewer import review
from quoth.commands.update.anchoring import likeness
from quoth.concurrency import all_of
from quoth.document.blocks import (
    Block,
    Blocks,
    Code,
    Paragraph,
    Table,
    bullets,
    revised,
    sentences_of,
)
from quoth.document.claims import Claim, claims_of
from quoth.document.excerpts import excerpts, locate
from quoth.document.report import Change, Removed, Report
from quoth.document.sentence import REMOVED_CELL, Ground, Sentence, wording
from quoth.records.documents import Evidence
from quoth.retrieval.ledger import Ledger
from quoth.team.roles import Team
from quoth.text.sentences import sentence_spans

_THE_SAME_SENTENCE = 0.5


class Rewrite:
    def __init__(self, report: Report, evidence: Sequence[Evidence], team: Team):
        self._report = report
        self._team = team
        self._before, self._now = Ledger(report.evidence), Ledger(evidence)
        self._rewritten: dict[Claim, list[Sentence]] = {}
        self.removed: list[Removed] = []

    async def rewrite(self) -> list[Change]:
        """Work out what takes each affected sentence's place, and return what differs."""
        claims = dict.fromkeys(claims_of(self._report.body))
        affected = await asyncio.to_thread(
            list, (claim for claim in claims if self._is_affected(claim.sentence))
        )
        outcomes = await all_of(self._rewrite(*each) for each in enumerate(affected, start=1))
        self._rewritten = {old: new for old, (new, _) in zip(affected, outcomes, strict=True)}
        self.removed = [each for _, removed in outcomes for each in removed]
        changes = {
            old.statement: _change(old.sentence, new) for old, new in self._rewritten.items()
        }
        return [change for change in changes.values() if change]

    def revised(self, blocks: Sequence[Block]) -> Blocks:
        claims = claims_of(blocks)
        return revised(blocks, lambda _: self._replace(next(claims)))

    def _replace(self, claim: Claim) -> list[Sentence]:
        return self._rewritten.get(claim, [self._with_live_citations(claim.sentence)])

    def _with_live_citations(self, sentence: Sentence) -> Sentence:
        live = (
            name for name in sentence.evidence if self._now.get(name) or not self._before.get(name)
        )
        return sentence.changed(evidence=tuple(live), grounds=self._moved_grounds(sentence))

    def _moved_grounds(self, sentence: Sentence) -> tuple[Ground, ...]:
        grounds = []
        for name, start, end in sentence.grounds:
            old, new = self._before.get(name), self._now.get(name)
            if old and new and (found := locate(old.passage.text[start:end], new.passage.text)):
                grounds.append(Ground(name, *found))
        return tuple(grounds)

    def _is_affected(self, sentence: Sentence) -> bool:
        """A passage may change elsewhere and leave the words that a sentence rests on."""
        for old in filter(None, map(self._before.get, sentence.evidence)):
            new, text = self._now.get(old.id), old.passage.text
            if new is None or (old.passage.query and new.passage.text != text):
                return True
            if new.passage.text != text:
                grounds = (text[start:end] for start, end in excerpts(old, [sentence]))
                if not all(locate(each, new.passage.text) for each in grounds):
                    return True
        return False

    async def _rewrite(self, number: int, claim: Claim) -> tuple[list[Sentence], Sequence[Removed]]:
        """A quote follows its source. A claim is checked again, and repaired if it now fails."""
        live = self._with_live_citations(claim.sentence)
        candidates = self._requoted(live) if live.kind == "quote" else [live]
        if not candidates:
            return [], ()
        known = Known(self._now, self._report.request, self._report.calculations)
        blocks = _alone(claim, candidates[0])
        reviewed = await review(self._team, known, f"r{number}", blocks, repair=True)
        settled = list(sentences_of(reviewed.blocks))
        return settled or [REMOVED_CELL] * (claim.form == "cell"), reviewed.removed

    def _requoted(self, quote: Sentence) -> list[Sentence]:
        """A sentence that stood beside the quote before is not its new form, however alike."""
        neighbours = set(_quotable(self._before, quote)) - {quote.text}
        options = [each for each in _quotable(self._now, quote) if each not in neighbours]
        best = max(options, key=lambda option: likeness(quote.text, option), default="")
        is_close = likeness(quote.text, best) >= _THE_SAME_SENTENCE
        return [quote.model_copy(update={"text": best})] if is_close else []


def _alone(claim: Claim, sentence: Sentence) -> Blocks:
    """Return the sentence with only what gives it its meaning."""
    if claim.form == "code":
        return (Code(sentence),)
    if len(claim.heads) == 2:
        row, column = map(wording, claim.heads)
        return (Table(((), column), ((row, (sentence,)),)),)
    if claim.lead_in:
        return Paragraph(wording(claim.lead_in)), bullets([(sentence,)])
    return (Paragraph((sentence,)),)


def _quotable(ledger: Ledger, quote: Sentence) -> Iterator[str]:
    for item in filter(None, map(ledger.get, quote.evidence)):
        text = item.passage.text
        yield from (text[start:end] for start, end in sentence_spans(text))
        yield from (text, *text.replace("\t", "\n").split("\n"))


def _change(old: Sentence, new: Sequence[Sentence]) -> Change | None:
    if not new:
        return Change(kind="removed", before=old)
    if (new[0].text, new[0].verdict) == (old.text, old.verdict):
        return None
    return Change(kind="changed", before=old, after=new[0])
