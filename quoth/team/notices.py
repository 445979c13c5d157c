"""New text in a source that may undo what is cited from it, such as a retraction."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from quoth.checking import entailment
from quoth.document.alerts import Alert
from quoth.document.excerpts import locate
from quoth.errors import QuothError
from quoth.events import as_notices, from_threads
from quoth.handoffs import Result
from quoth.library.snapshots import Snapshots
from quoth.records.documents import Evidence
from quoth.retrieval.models.onnx_model import Notify
from quoth.team.context import RunContext
from quoth.team.reading.error_pages import SHOWN_CHARACTERS, clipped
from quoth.text.markup import one_line
from quoth.text.sentences import sentence_spans
from quoth.text.terms import coverage, words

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


async def notices_in(context: RunContext, cited: Iterable[Evidence]) -> tuple[Alert, ...]:
    """Return the notices that the sources have gained since the cited words were first stored."""
    changed = await asyncio.to_thread(list, _changed(context.library.snapshots, cited))
    if not changed:
        return ()
    notify = as_notices(from_threads(context.emit))
    found = (alert for each in changed for alert in new_text(*each, notify))
    try:
        async with asyncio.timeout(context.budget.seconds_left):
            alerts = await asyncio.to_thread(list, found)
    except TimeoutError:
        context.fall_short(context.budget.out_of_time().shortfall)
        return ()
    await asyncio.to_thread(context.library.notes.heed, (each[0] for each in changed), alerts)
    return tuple(alert for alert in alerts if alert.kind == "notice")


def alerted(result: Result, alerts: tuple[Alert, ...]) -> Result:
    message = "\n".join(filter(None, [*map(str, alerts), result.message]))
    return result.model_copy(update={"message": message, "alerts": alerts})


def _changed(
    snapshots: Snapshots, cited: Iterable[Evidence]
) -> Iterator[tuple[str, str, str, list[str]]]:
    """Yield each address with its text then and now, and the cited sentences that it had then."""
    said: dict[str, list[str]] = {}
    for passage in (item.passage for item in cited if "://" in item.passage.source.url):
        sentences = (passage.text[start:end] for start, end in sentence_spans(passage.text))
        said.setdefault(passage.source.url, []).extend(sentences)
    for url, own in said.items():
        for old in snapshots.earlier(url):
            quotes = [each for each in dict.fromkeys(own) if each in old.text]
            if quotes and (page := snapshots.latest(url)):
                yield url, old.text, page.text, quotes
                break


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
        shown = (it for at, it in each.items() if at >= first - SHOWN_CHARACTERS // 4)
        yield Alert(kind="notice", url=url, text=clipped(" ".join(shown)))
    for each in others[:_MOST_SHOWN]:
        yield Alert(kind="addition", url=url, text=clipped(" ".join(each.values())))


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
