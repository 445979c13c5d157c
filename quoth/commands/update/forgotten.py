"""Leaving out of a report what the user has forgotten since, so that no update stores it again."""

from quoth.document.blocks import sentences_of
from quoth.document.report import Change, Report
from quoth.document.sentence import Sentence
from quoth.library.forgetting.traces import GAP
from quoth.library.snapshots import Snapshots
from quoth.records.documents import Evidence
from quoth.text.terms import terms

FORGOTTEN = Change(kind="removed", before=Sentence(text=GAP, kind="wording"))
"""Stands in the list of changes, which must not repeat the text."""
TAKEN_OUT = (
    "What rested on a source that you forgot was taken out. Lines that you edited are kept, so "
    "check them. The earlier version is in earlier/, in the report's folder."
)


def without_forgotten(report: Report, snapshots: Snapshots) -> Report:
    gone = [item for item in report.evidence if snapshots.is_forgotten(item.passage.source.url)]
    if not gone:
        return report
    kept = tuple(item for item in report.evidence if item not in gone)
    ids, urls = {item.id for item in gone}, {item.passage.source.url for item in gone}
    telling = set().union(*map(_terms, gone)).difference(terms(report.topic), *map(_terms, kept))

    def is_safe(text: str) -> bool:
        """What cites nothing, such as a heading, may still have been drawn from it."""
        return telling.isdisjoint(terms(text))

    def revise(each: Sentence) -> list[Sentence]:
        return [each] * (ids.isdisjoint(each.evidence) if each.evidence else is_safe(each.text))

    left = report.revised(revise)
    cited = {name for sentence in sentences_of(left.body) for name in sentence.evidence}
    return left.model_copy(
        update={
            "title": report.title if is_safe(report.title) else report.topic,
            "gaps": tuple(filter(is_safe, report.gaps)),
            "searched": tuple(filter(is_safe, report.searched)),
            "evidence": kept,
            "calculations": tuple(each for each in report.calculations if each.id in cited),
            "alerts": tuple(each for each in report.alerts if each.url not in urls),
            "instructions": tuple(filter(is_safe, report.instructions)),
            "removed": (),
            "changes": (),
        }
    )


def _terms(item: Evidence) -> set[str]:
    return set(terms(f"{item.passage.place}\n{item.passage.with_heads()}"))
