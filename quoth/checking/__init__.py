"""Checks a claim against passages, on this device: exact rules first, and then meaning."""

from collections.abc import Sequence

from quoth.checking import entailment
from quoth.checking.exact import exact_fault, unmatched
from quoth.checking.finding import Fault, Finding, unconfirmed
from quoth.checking.meaning import Comparison
from quoth.checking.spelling import plain
from quoth.checking.tables import with_tabs
from quoth.errors import UsageError
from quoth.retrieval.models.onnx_model import Notify, quietly
from quoth.text.terms import words

__all__ = ["Fault", "Finding", "check", "warm"]

MAX_CLAIM_CHARACTERS = 2_000
MAX_EVIDENCE_CHARACTERS = 1_000_000


def check(claim: str, passages: Sequence[str]) -> Finding:
    """Say whether the passages support the claim, contradict it or leave it unconfirmed."""
    evidence = _readable([passages] if isinstance(passages, str) else passages)
    if not evidence:
        return unconfirmed(Fault.CITATION, "There is no evidence to check it against.")
    if not words(claim):
        return unconfirmed(Fault.UNRELATED, "It states nothing.")
    if len(claim) > MAX_CLAIM_CHARACTERS:
        reason = f"It is over {MAX_CLAIM_CHARACTERS:,} characters. Check a sentence at a time."
        return unconfirmed(Fault.CITATION, reason)
    claim = plain(claim)
    fault = exact_fault(claim, evidence)
    if fault is None:
        return Comparison(claim, evidence).finding()
    lacking = unmatched(claim, evidence) if fault.fault is Fault.NUMBER else []
    return (len(lacking) == 1 and Comparison(claim, evidence).conflict(lacking[0])) or fault


def warm(language: str, notify: Notify = quietly) -> None:
    """Load the model for claims in `language`. `notify` hears of a first download."""
    entailment.load(english=language == "en", notify=notify)


def _readable(passages: Sequence[str]) -> list[str]:
    if sum(map(len, passages)) > MAX_EVIDENCE_CHARACTERS:
        raise UsageError(
            f"The evidence is over {MAX_EVIDENCE_CHARACTERS:,} characters. "
            "Pass only the passages that the claim cites."
        )
    return [
        text for text in (with_tabs(plain(it)) for it in passages) if any(map(str.isalnum, text))
    ]
