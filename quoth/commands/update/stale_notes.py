"""Telling the notebook when a source no longer says what a note quotes from it."""

from collections.abc import Iterator, Sequence
from functools import partial

from quoth.document.excerpts import locate
from quoth.document.report import Change, Report
from quoth.handoffs import NoteDraft
from quoth.labels import labels
from quoth.library import Library
from quoth.library.notes import Notes
from quoth.library.notes.statements import statements_of
from quoth.records.documents import Passage
from quoth.records.notes import Citation, Note
from quoth.retrieval.ledger import Ledger
from quoth.text.markup import safe_url

_CANDIDATES = 5


def corrections(notes: Notes, old: Report, new: Report) -> Iterator[NoteDraft]:
    """Yield each changed claim as a conflict, for the notes that quote what it replaced."""
    before, now = Ledger(old.evidence), Ledger(new.evidence)
    for change in new.changes:
        if not (change.before and change.after):
            continue
        versions = list(_versions(change, before, now))
        for note in notes.related(change.before.text, _CANDIDATES):
            if _is_stale(note, versions):
                statements = (change.after,)
                yield NoteDraft(
                    title=note.title, statements=statements, extends=note.id, conflicts_with=note.id
                )


def mark_withdrawn(library: Library, old: Report, new: Report) -> None:
    """Mark the statements in notes that quote the lost grounds of a removed claim."""
    removed = (each.before for each in new.changes if each.before and not each.after)
    cited = {name for sentence in removed for name in sentence.evidence}
    for passage in (item.passage for item in old.evidence if item.id in cited):
        if page := library.snapshots.latest(passage.source.url):
            url = safe_url(passage.source.url, files=True) or passage.source.url
            is_gone = partial(_is_gone, url, passage.text, page.text)
            library.notes.mark(url, is_gone, labels(new.language).withdrawn)


def _is_gone(url: str, before: str, now: str, cited: Citation) -> bool:
    return cited.url == url and bool(locate(cited.quote, before)) and not locate(cited.quote, now)


def _versions(change: Change, before: Ledger, now: Ledger) -> Iterator[tuple[Passage, Passage]]:
    for name in change.after.evidence if change.after else ():
        if (old := before.get(name)) and (new := now.get(name)):
            yield old.passage, new.passage


def _is_stale(note: Note, versions: Sequence[tuple[Passage, Passage]]) -> bool:
    quotes = [cited.quote for each in statements_of(note.text) for cited in each.citations]
    return any(
        locate(quote, old.text) and not locate(quote, new.text)
        for quote in quotes
        for old, new in versions
    )
