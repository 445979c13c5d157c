"""What `verify` finds."""

from collections import Counter
from pathlib import Path

from pydantic import computed_field

from quoth.document.alerts import Alert, alarms
from quoth.document.sentence import Nature, Verdict
from quoth.records import Record
from quoth.records.documents import Skipped


class Verified(Record):
    text: str
    """A table's cell follows the heads of its row and column."""
    sources: tuple[str, ...]
    verdict: Verdict
    reason: str
    nature: Nature = "stated"
    failed: bool
    """False for a supported sentence, and for one that the report rightly marks as doubtful."""
    edited: bool
    """Whether it differs from what Quoth published."""


class Gone(Record):
    """A quote that its source no longer has."""

    url: str
    quote: str


class Verification(Record):
    report: Path
    sentences: tuple[Verified, ...]
    uncited: tuple[str, ...] = ()
    """The sentences of another tool's report that cite nothing. They are not checked."""
    gone: tuple[Gone, ...] = ()
    unread: tuple[Skipped, ...] = ()
    alerts: tuple[Alert, ...] = ()
    """What reading the sources again brought: why one is unread, and new text in the others."""
    unstored: tuple[str, ...] = ()
    """Sources that this archive lacks. The passages in the report's record stood in for them."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        is_in_doubt = self.gone or self.unread or alarms(self.alerts)
        return not (is_in_doubt or any(each.failed for each in self.sentences))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def counts(self) -> dict[str, int]:
        verdicts = Counter(each.verdict for each in self.sentences)
        failed = sum(each.failed for each in self.sentences)
        return {verdict.value: verdicts[verdict] for verdict in Verdict} | {"failed": failed}
