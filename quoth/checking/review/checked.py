"""A claim and how it fared."""

from dataclasses import dataclass

from quoth.checking.finding import Finding
from quoth.document.claims import Claim
from quoth.document.sentence import Sentence, Verdict


@dataclass(frozen=True)
class Checked:
    claim: Claim
    finding: Finding
    sentence: Sentence
    """The claim's sentence with its verdict, and the evidence that it turned out to rest on."""

    @property
    def passed(self) -> bool:
        return self.finding.fault is None


def checked(claim: Claim, finding: Finding, **fields: object) -> Checked:
    verdict = {"verdict": finding.verdict, "reason": finding.reason}
    return Checked(claim, finding, claim.sentence.changed(**verdict, **fields))


def allowed(reason: str) -> Finding:
    """For what no source vouches for, and that may stand as what it is."""
    return Finding(verdict=Verdict.UNCONFIRMED, reason=reason)
