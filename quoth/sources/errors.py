"""The ways in which reading goes wrong without ending a run."""

from quoth.records.documents import Skipped

IN_PART = "It was read only in part"
"""How the reason begins for a document that was used all the same."""


class UnreadableError(Exception):
    """One document cannot be used. The message is the reason, as the report's record gives it."""

    def skipped(self, url: str) -> Skipped:
        return Skipped(url=url, reason=str(self))


class UnavailableError(UnreadableError):
    """The document cannot be had just now, which says nothing about what it holds."""

    def skipped(self, url: str) -> Skipped:
        return Skipped(url=url, reason=str(self), state="unavailable")


class GoneError(UnreadableError):
    """The site says that there is no such document."""

    def skipped(self, url: str) -> Skipped:
        return Skipped(url=url, reason=str(self), state="gone")


class ForgottenError(UnreadableError):
    """The user forgot the document, so not even its address may be recorded."""


class SearchError(Exception):
    """A search could not be made, which is not the same as finding nothing."""
