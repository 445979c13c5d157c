"""Notes, their history, and what recall finds."""

import datetime as dt
from pathlib import Path
from typing import Literal

from quoth.records import Record

HitKind = Literal["note", "evidence"]
RevisionCause = Literal["research", "file", "editor", "restore", "merge", "collision", "forget"]


class Citation(Record):
    quote: str
    title: str
    url: str
    retrieved: dt.date


class Statement(Record):
    """Something that a note says, and what it rests on. All of it is plain text."""

    text: str
    citations: tuple[Citation, ...] = ()
    confirmed: bool = True


class Note(Record):
    id: str
    file: str
    """Its place inside the notes folder."""
    title: str
    tags: tuple[str, ...]
    revision: int
    updated: dt.datetime
    deleted: bool = False
    text: str
    """The whole file, front matter included."""
    notices: tuple[str, ...] = ()
    """For a note that is read by itself: its sources' retractions, and the like."""


class Revision(Record):
    number: int
    saved: dt.datetime
    cause: RevisionCause
    text: str


class Graph(Record):
    titles: dict[str, str]
    """Each note's title, by id."""
    links: tuple[tuple[str, str], ...]
    """The ids of a note and of one that it links to."""


class Hit(Record):
    id: str
    """A note's id, or a source's with the passage's offset. `forget` takes either."""
    kind: HitKind
    title: str
    text: str
    source: str
    """Where the text came from: a URL, or the note's own file if it cites nothing."""
    date: dt.date
    score: float
    tags: tuple[str, ...] = ()
    confirmed: bool = True
    notices: tuple[str, ...] = ()
    """That the source has been retracted, or has new text that may undo this."""


def as_the_users(hit: Hit) -> str:
    """Return the user's own words, so that nobody takes them for a source's."""
    return f"From your own note “{hit.title}”: “{hit.text}”"


class Forgotten(Record):
    what: str
    reports: tuple[Path, ...] = ()
    """The reports, and earlier versions, that still quote it. They are the user's to delete."""
    backups: tuple[Path, ...] = ()
    """The backups that still hold it, and would bring it back."""
    files: tuple[Path, ...] = ()
    """Every other file of the workspace that still holds it, such as a report's exports."""
    notes: tuple[Path, ...] = ()
    """The notes from which its quotes were removed."""
    shortened: tuple[Path, ...] = ()
    """Those of them in which a line of the user's lost a quote, and kept their own words."""
    sources: tuple[str, ...] = ()
    """The sources that a note cited, or the copies of a source. They stay until forgotten too."""


class Restored(Record):
    notes: int
    reports: int
    previous: Path | None
    """A backup of what the workspace held before, if it held anything."""
