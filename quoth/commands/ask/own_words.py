"""What the user wrote in their notes. It is shown as theirs, and never given out as evidence."""

from collections.abc import Iterator

from quoth.library import Library
from quoth.library.notes.statements import statements_of
from quoth.publish.markdown import SIGNATURE
from quoth.records.notes import Hit, Note
from quoth.retrieval.queries import sure_names
from quoth.retrieval.relevance import relevance
from quoth.text.terms import coverage

_NOTES_READ = 12
_JUDGED = 16
_MOST = 3
_LONGEST = 1500
# In the judge's log odds.
_ANSWERS = 0.0
_FOR_ALL_ITS_WORDS = 4.0
_AS_GOOD = 3.0


def own_words(library: Library, question: str) -> list[Hit]:
    """Return the user's own statements that answer the question, best first."""
    notes = library.notes.related(question, _NOTES_READ)
    found = [hit for note in notes for hit in _written_in(note, library)]
    names = " ".join(sure_names(question))
    # Advice to one client is no answer about another.
    found = [hit for hit in found if not names or coverage(names, _read(hit)) == 1]
    found = sorted(found, key=lambda hit: -coverage(question, _read(hit)))[:_JUDGED]
    odds = relevance(question, list(map(_read, found))) or [-_AS_GOOD] * len(found)
    scores = [
        own + _FOR_ALL_ITS_WORDS * coverage(question, _read(hit))
        for hit, own in zip(found, odds, strict=True)
    ]
    least = max(_ANSWERS, max(scores, default=0) - _AS_GOOD)
    scored = (
        hit.model_copy(update={"score": round(score, 4)})
        for hit, score in zip(found, scores, strict=True)
        if score > least
    )
    return sorted(scored, key=lambda hit: -hit.score)[:_MOST]


def _written_in(note: Note, library: Library) -> Iterator[Hit]:
    """A statement is the user's if it cites nothing, and research did not put it there."""
    own = [each.text for each in statements_of(note.text) if not each.citations]
    if not own or SIGNATURE in note.text:
        return
    by_research: dict[str, bool] = {}
    for revision in library.notes.store.history(note.id):
        for statement in statements_of(revision.text):
            by_research.setdefault(statement.text, revision.cause == "research")
    for text in own:
        if not (by_research.get(text) or text.startswith("#")):
            yield Hit(
                id=note.id,
                kind="note",
                title=note.title,
                text=text[:_LONGEST],
                source=library.notes.path(note).as_uri(),
                date=note.updated.date(),
                score=0,
                confirmed=False,
            )


def _read(hit: Hit) -> str:
    return f"{hit.title}\n{hit.text}"
