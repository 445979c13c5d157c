"""The one gate between a model's words and a published file.

A sentence has had its own check by now. Everything else, such as a title, a heading, a tag or a
reason, is no claim: so it may bring no figure, quotation or address of its own.
"""

import re
from dataclasses import replace

from quoth.checking.quotations import CODE, QUOTATION, URL, addresses_in, altered_quotations
from quoth.checking.review.known import Known
from quoth.checking.review.rules import ExactRules
from quoth.checking.spelling import plain
from quoth.document.blocks import Blocks, revised, sentences_of
from quoth.document.report import Removed
from quoth.document.sentence import Sentence, wording
from quoth.handoffs import NoteDraft
from quoth.text.markup import one_line

_LONGEST = 300
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_NUMBERING = re.compile(r"^(?:step )?\d{1,2}[.):] ", re.IGNORECASE)
_LEFT_OVER = re.compile(r"[(（]\W*[)）]|(?:\b(?:by|of|in|to|at|see) *|[\s:：,，–—-])+$")
_ASIDE = re.compile(
    rf" ?[(（<](?:(?:see|source|via|见|来源)[:：]? ?)?{URL.pattern}[)）>]", re.IGNORECASE
)


class Gate:
    def __init__(self, known: Known):
        self._known = known

    def blocks(self, blocks: Blocks) -> Blocks:
        """A heading may repeat a figure that one of the sentences worked out."""
        worked = (each for sentence in sentences_of(blocks) for each in sentence.working)
        known = replace(self._known, request="\n".join((self._known.request, *worked)))
        return revised(blocks, Gate(known).sentence)

    def removed(self, removed: Removed) -> Removed:
        cleaned = {"text": _unaddressed(removed.text), "reason": _unaddressed(removed.reason)}
        return removed.model_copy(update=cleaned)

    def note(self, draft: NoteDraft) -> NoteDraft:
        statements = (new for old in draft.statements for new in self.sentence(old))
        return draft.model_copy(
            update={
                "title": draft.extends or self.words(draft.title),
                "statements": tuple(statements),
                "tags": tuple(tag for tag in draft.tags if self.words(tag) == tag),
            }
        )

    def sentence(self, sentence: Sentence) -> list[Sentence]:
        if sentence.kind != "wording":
            return [sentence.changed(reason=_unaddressed(sentence.reason))]
        words = self.words(sentence.text)
        is_ours = sentence.styled and not any(span.url for span in sentence.styled)
        return [sentence] if is_ours and words == sentence.text else list(wording(words))

    def words(self, text: str) -> str:
        """Return `text` without whatever the evidence does not vouch for."""
        known = self._known
        written = unnumbered(_MARKDOWN_LINK.sub(r"\1", one_line(text)[:_LONGEST]))
        rules = ExactRules(written, known, known.everything)
        if rules.fault() is None:
            return written
        text = without_addresses(written)
        if any(altered_quotations(plain(text), plain("\n".join(known.texts(known.everything))))):
            text = QUOTATION.sub(lambda quoted: quoted[quoted.lastindex or 0], text)
        for figure in ExactRules(text, known, known.everything).unsourced_text:
            text = plain(text).replace(figure, "", 1)
        return one_line(_LEFT_OVER.sub("", text))

    def query(self, query: str) -> str:
        """A search is shown as a search, so only an address in it could mislead."""
        rules = ExactRules(query, self._known, ())
        return without_addresses(query) if rules.address_fault() else query


def unnumbered(heading: str) -> str:
    return _NUMBERING.sub("", heading)


def without_asides(sentence: Sentence) -> list[Sentence]:
    """Drop addresses in brackets, which a sentence reads as well without."""
    text = sentence.text if sentence.kind == "quote" else _ASIDE.sub("", sentence.text)
    return [sentence if text == sentence.text else sentence.changed(text=text, styled=())]


def without_urls(text: str) -> str:
    """Drop the addresses that stand outside code, which in a finished report are citations."""
    outside_code = re.compile(rf"{CODE.pattern}|{URL.pattern}", re.IGNORECASE)
    return one_line(outside_code.sub(lambda it: it[0] if it[1] else "", _ASIDE.sub("", text)))


def without_addresses(text: str, mark: str = "") -> str:
    for address in sorted(set(addresses_in(text)), key=len, reverse=True):
        text = text.replace(address, mark)
    return one_line(text)


def _unaddressed(text: str) -> str:
    return without_addresses(text, "(address removed)")
