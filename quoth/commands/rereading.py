"""Reading a cited source again: is it still there, still itself, and does new text undo it?"""

import asyncio
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from quoth.checking import entailment
from quoth.document.alerts import Alert
from quoth.document.excerpts import locate
from quoth.errors import QuothError
from quoth.events import Emit, as_notices, from_threads, ignore
from quoth.files import path_of
from quoth.library import Library
from quoth.records import now
from quoth.records.documents import Snapshot
from quoth.retrieval.models.onnx_model import Notify
from quoth.text.markup import one_line
from quoth.text.sentences import sentence_spans
from quoth.text.terms import coverage, words

if TYPE_CHECKING:
    from quoth.team.web import Web

_STILL_ITSELF = 0.25
_NEAR_CHARACTERS = 1000
_REWORDED = 0.6
_ON_THE_SAME_POINT = 0.5
_UNDOINGS = (
    "This has been withdrawn or retracted.",
    "This is no longer valid.",
    "There was an error.",
    "The data may not be reliable.",
    "There is a problem with this article.",
)
_UNDOES = 0.75
_CONTRADICTS = 0.9
_MOST_WEIGHED = 100
_MOST_SHOWN = 3
_SHOWN_CHARACTERS = 400


@dataclass(frozen=True)
class Reread:
    page: Snapshot | None
    """None if it could not be read. The one alert then says why."""
    alerts: tuple[Alert, ...] = ()
    impostor: str | None = None
    """The id of the error page, or the like, that was served in its place."""


@dataclass(frozen=True)
class Rereader:
    library: Library
    web: "Web"
    emit: Emit

    async def reread(self, url: str, before: str = "", quotes: Sequence[str] = ()) -> Reread:
        """`before` is the text from which the report took `quotes`, if that is known."""
        began, fetched = now(), await self._fetch(url)
        if isinstance(fetched, Alert):
            return Reread(None, (fetched,))
        if not before or before == fetched.text:
            return Reread(fetched)
        # A file is never an error page. Its owner may rewrite it as they please.
        if not url.startswith("file:") and _survival(before, fetched.text) < _STILL_ITSELF:
            await asyncio.to_thread(self.library.snapshots.discard, fetched.source.id, began)
            text = f"It now shows something else: “{_clipped(fetched.text)}”"
            return Reread(None, (Alert(kind="unreadable", url=url, text=text),), fetched.source.id)
        notify = as_notices(from_threads(self.emit))
        found = await asyncio.to_thread(list, new_text(url, before, fetched.text, quotes, notify))
        return Reread(fetched, tuple(found))

    async def _fetch(self, url: str) -> Snapshot | Alert:
        from quoth.team.reading import read_named

        name, gone = url, Alert.of_gone(url)
        if await asyncio.to_thread(self.library.snapshots.is_forgotten, url):
            text = "You forgot it. `quoth add` reads it again."
            return Alert(kind="unreadable", url=url, text=text)
        if url.startswith("file:"):
            # A host in a file's address is dropped, so that no report can name a network share.
            path = path_of(urlsplit(url)._replace(netloc="").geturl())
            name = str(await asyncio.to_thread(self.library.files.address, path))
            if not await asyncio.to_thread(os.path.exists, name):
                return gone
        fetched = await read_named([name], self.library, self.web, ignore)
        if fetched.snapshots:
            return fetched.snapshots[0]
        return Alert.of(fetched.skipped[0], url) if fetched.skipped else gone


def new_text(
    url: str, before: str, text: str, quotes: Sequence[str], notify: Notify
) -> Iterator[Alert]:
    """Yield the new paragraphs that may undo what was quoted, then others that stand near it."""
    old = {one_line(before[start:end]) for start, end in sentence_spans(before)}
    present = [(start, one_line(text[start:end])) for start, end in sentence_spans(text)]
    lost = [(each, set(words(each))) for each in old - {each for _, each in present}]
    places = [0, len(text), *(at for quote in quotes for at in locate(quote, text) or ())]

    def distance(start: int) -> int:
        return min(abs(start - at) for at in places)

    added = [(start, each) for start, each in present if each not in old and words(each)]
    undoing, near = set[int](), set[int]()
    for start, sentence in sorted(added, key=lambda each: distance(each[0]))[:_MOST_WEIGHED]:
        earlier, is_near = _earlier_wording(sentence, lost), distance(start) <= _NEAR_CHARACTERS
        near |= {start} if is_near and not earlier else set()
        try:
            entailment.load(english=False, notify=notify)
            withdraws = is_near and _withdraws(sentence) and not (earlier and _withdraws(earlier))
            undoes = withdraws or (not earlier and _contradicts(sentence, quotes))
        except QuothError:  # With no model to read it, the user must.
            undoing |= {start for start, _ in added if distance(start) <= _NEAR_CHARACTERS}
            break
        undoing |= {start} if undoes else set()
    paragraphs = [dict(own) for _, own in groupby(added, lambda it: text.rfind("\n", 0, it[0]))]
    notices = [each for each in paragraphs if undoing & each.keys()]
    others = [each for each in paragraphs if near & each.keys() and each not in notices]
    for each in notices[:_MOST_SHOWN]:
        first = min(undoing & each.keys())
        shown = (it for at, it in each.items() if at >= first - _SHOWN_CHARACTERS // 4)
        yield Alert(kind="notice", url=url, text=_clipped(" ".join(shown)))
    for each in others[:_MOST_SHOWN]:
        yield Alert(kind="addition", url=url, text=_clipped(" ".join(each.values())))


def _survival(before: str, text: str) -> float:
    """A page that was rewritten keeps its length and many words. An error page keeps neither."""
    known = set(words(before))
    return len(known & set(words(text))) / max(1, len(known)) * min(1, len(text) / len(before))


def _earlier_wording(sentence: str, lost: Sequence[tuple[str, set[str]]]) -> str | None:
    own = set(words(sentence))
    scores = {each: 2 * len(own & its) / (len(own) + len(its)) for each, its in lost}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= _REWORDED else None


def _withdraws(sentence: str) -> bool:
    inferences = (entailment.infer(sentence, claim, english=False) for claim in _UNDOINGS)
    return any(each.entailment >= _UNDOES for each in inferences)


def _contradicts(sentence: str, quotes: Sequence[str]) -> bool:
    """The model finds a contradiction between any two texts that have nothing in common."""
    said = (quote[start:end] for quote in quotes for start, end in sentence_spans(quote))
    return any(
        entailment.infer(sentence, each, english=False).contradiction >= _CONTRADICTS
        for each in said
        if coverage(each, sentence) >= _ON_THE_SAME_POINT
    )


def _clipped(text: str) -> str:
    text = one_line(text)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"
