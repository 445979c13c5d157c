"""What a model sees of a tool's result, and the ids by which it refers to passages and links."""

from collections.abc import Iterable

from quoth.agent.messages import Call
from quoth.errors import ToolError
from quoth.records.documents import Evidence, Passage
from quoth.retrieval.ledger import Ledger
from quoth.team.researcher.read_pages import ReadPages, Visit
from quoth.text.sentences import sentence_spans
from quoth.text.terms import coverage

_PASSAGES = 4
_LINKS = 2
_TEXT_BYTES = 130
_NAME_BYTES = 50


class Previews:
    def __init__(self, desk: ReadPages):
        self._desk = desk
        self._shown = Ledger(prefix="P")
        self._links: dict[str, str] = {}

    def observe(self, call: Call, visit: Visit) -> str:
        """Put the visit on the desk, and return previews of what is new in it."""
        self._desk.visits.append(visit)
        new = [passage for passage in visit.passages if passage not in self._shown]
        shown = [self._shown.add(passage) for passage in new[:_PASSAGES]]
        lines = _lines(shown, visit.query or self._desk.assignment.question.question)
        known = {*self._desk.urls, *self._links}
        if leads := [lead for lead in visit.leads if lead.url not in known][:_LINKS]:
            named = (f"{self.link_id(each.url)} {_clip(each.text, _NAME_BYTES)}" for each in leads)
            lines.append(f"Links: {'; '.join(named)}")
        if not lines and visit.skipped:
            lines.append(f"Nothing could be read. {visit.skipped[0].reason}")
        return "\n".join(lines) or "Nothing new."

    def link_id(self, url: str) -> str:
        return self._links.setdefault(url, f"L{len(self._links) + 1}")

    def passages(self, ids: Iterable[str]) -> list[Passage]:
        """Return the passages with those ids. An id that a model made up names nothing."""
        return [item.passage for name in ids if (item := self._shown.get(name))]

    def url_of(self, name: str) -> str:
        for passage in self.passages([name]):
            return passage.source.url
        for url, link_id in self._links.items():
            if link_id == name.strip(" []").upper():
                return url
        raise ToolError(f"{name[:80]!r} is not an id. Give one from a result, such as P1 or L1.")

    def has_shown(self, passage: Passage) -> bool:
        return passage in self._shown


def _lines(shown: Iterable[Evidence], query: str) -> list[str]:
    """List the passages under their titles, so that a title is paid for once."""
    by_title: dict[str, list[str]] = {}
    for item in shown:
        title = f"# {_clip(item.passage.source.title, _NAME_BYTES)}"
        by_title.setdefault(title, []).append(f"{item.id} {_preview(item.passage.text, query)}")
    return [line for title, previews in by_title.items() for line in (title, *previews)]


def _preview(text: str, query: str) -> str:
    """Show the text from the sentence that has most of the query."""
    start, _ = max(sentence_spans(text), key=lambda span: coverage(query, text[slice(*span)]))
    return _clip(text[start:], _TEXT_BYTES)


def _clip(text: str, limit: int) -> str:
    line = " ".join(text.split())
    clipped = line.encode()[:limit].decode(errors="ignore")
    return line if clipped == line else f"{clipped}…"
