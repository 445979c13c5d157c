"""What a check finds."""

from enum import StrEnum

from quoth.document.sentence import Verdict
from quoth.records import Record


class Fault(StrEnum):
    """Why a claim is not supported."""

    CITATION = "citation"
    LINK = "link"
    QUOTATION = "quotation"
    NUMBER = "number"
    CONTRADICTION = "contradiction"
    NAME = "name"
    WORDING = "wording"
    """It drops or changes a limit, a unit or a sign that the source has."""
    UNRELATED = "unrelated"
    UNSETTLED = "unsettled"
    """Nothing is plainly wrong, but the device cannot see that the source says it."""


_NEVER_PUBLISHED = {Fault.CITATION, Fault.LINK, Fault.QUOTATION, Fault.NUMBER}


class Finding(Record):
    verdict: Verdict
    reason: str
    fault: Fault | None = None

    @property
    def supported(self) -> bool:
        return self.verdict is Verdict.SUPPORTED

    @property
    def publishable(self) -> bool:
        """Whether the claim may stand in a report, if need be with a mark."""
        return self.verdict is not Verdict.CONTRADICTED and self.fault not in _NEVER_PUBLISHED


def supported(reason: str) -> Finding:
    return Finding(verdict=Verdict.SUPPORTED, reason=reason)


def unconfirmed(fault: Fault, reason: str) -> Finding:
    return Finding(verdict=Verdict.UNCONFIRMED, reason=reason, fault=fault)


def contradicted(fault: Fault, reason: str) -> Finding:
    return Finding(verdict=Verdict.CONTRADICTED, reason=reason, fault=fault)
