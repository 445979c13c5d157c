"""What has appeared since a report was written, and bears on it as much as its own evidence."""

from collections.abc import Sequence

from quoth.commands.update.anchoring import likeness
from quoth.document.report import Report
from quoth.library.snapshots import Snapshots
from quoth.records.documents import Evidence, Passage, Snapshot
from quoth.retrieval.pages import page_of
from quoth.retrieval.ranking import Query, rank
from quoth.text.terms import coverage

_LEADING = 12
_MOST = 6
_A_COPY = 0.7
_SHARE_OF_A_QUERY = 0.3


def news(
    report: Report,
    evidence: Sequence[Evidence],
    read: Sequence[Snapshot],
    store: Snapshots,
) -> list[Passage]:
    """Rank all that was read, and return the leading passages that were not there before."""
    since = report.checked or report.created
    earlier = {each.source.url: store.as_of(each.source.url, since) for each in read}
    if all((old := earlier[each.source.url]) and old.text == each.text for each in read):
        return []

    def is_new(passage: Passage) -> bool:
        old = earlier[passage.source.url]
        if old and passage.text in old.text:
            return False
        return all(likeness(passage.text, item.passage.text) < _A_COPY for item in evidence)

    def speaks_to_it(passage: Passage) -> bool:
        """Anything on a good page ranks well, by the page's title alone."""
        return any(coverage(text, passage.text) >= _SHARE_OF_A_QUERY for text in asked)

    asked = (report.topic, *report.searched)
    ranked = rank(list(map(page_of, read)), list(map(Query, asked)), report.topic)
    leading = (each.passage for each in ranked[:_LEADING])
    return [passage for passage in leading if is_new(passage) and speaks_to_it(passage)][:_MOST]
