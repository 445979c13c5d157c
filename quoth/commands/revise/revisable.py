"""A report as a revision finds it: the record, and what the user has made of its Markdown."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from quoth.commands.update.forgotten import without_forgotten
from quoth.document.blocks import Block, all_text, sentences_of
from quoth.document.report import Report
from quoth.library.snapshots import Snapshots
from quoth.publish.edits import Edits
from quoth.publish.reader import read_document
from quoth.publish.versions import edits_in
from quoth.records.documents import Source


@dataclass(frozen=True)
class Revisable:
    report: Report
    edits: Edits
    own: tuple[str, ...]
    """The sentences that the user wrote or reworded."""
    sources: dict[Source, list[int]]
    """Those that it cites, with the numbers that the reader sees."""

    @classmethod
    def at(cls, path: Path, record: Report, snapshots: Snapshots) -> Self:
        document = read_document(path)
        own = (it.text for it in sentences_of(document.blocks) if it.edited)
        report = without_forgotten(record, snapshots)
        urls = {item.passage.source.url for item in report.evidence}
        sources = {it: own for it, own in document.sources.items() if it.url in urls}
        return cls(report, edits_in(path), tuple(own), sources)

    def reworded(self, block: Block) -> list[str]:
        """Return the block's sentences that now stand in the user's words."""
        texts = (each.text for each in all_text([block]))
        return [it for it in texts if self.edits.has_reworded(it) and not self.edits.has_struck(it)]

    def numbered(self, number: int) -> Source | None:
        return next((source for source, own in self.sources.items() if number in own), None)


@dataclass(frozen=True)
class Draft:
    report: Report
    remarks: tuple[str, ...] = ()
    """What the user should know, such as a part of the instruction that was not carried out."""
