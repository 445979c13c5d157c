"""What a model sees of a tool's result, and the ids of its passages, sources and links."""

from collections.abc import Iterable, Iterator

from quoth.agent.messages import Call
from quoth.errors import ToolError
from quoth.records.documents import Evidence, Passage
from quoth.retrieval.ledger import Ledger
from quoth.team.researcher.read_pages import ReadPages, Visit
from quoth.text.sentences import sentence_spans
from quoth.text.terms import coverage

_PASSAGES = 5
_PASSAGES_OF_AN_ASIDE = 2
_LINKS = 2
_TEXT_BYTES = 260
_READ_BYTES = 700
"""Of a passage that the model turned to itself."""
_NAME_BYTES = 130
_HEADING_BYTES = 60


class Previews:
    def __init__(self, pages: ReadPages):
        self._pages = pages
        self._shown = Ledger(prefix="P")
        self._links: dict[str, str] = {}
        self._sources: dict[str, str] = {}
        self.latest: list[list[Passage]] = []
        """What each visit showed."""

    def observe(self, call: Call, visit: Visit) -> str:
        """Keep the visit, and return previews of what is new in it."""
        pages = self._pages
        pages.visits.append(visit)
        new = [passage for passage in visit.passages if passage not in self._shown]
        new = new[: _PASSAGES_OF_AN_ASIDE if visit.query in pages.asides else _PASSAGES]
        self.latest.append(new)
        sought = visit.query or str(
            call.arguments.get("find") or pages.assignment.question.question
        )
        size = _READ_BYTES if call.name == "read" else _TEXT_BYTES
        lines = list(self._lines(map(self._shown.add, new), sought, size))
        known = {*pages.urls, *self._links}
        if leads := [lead for lead in visit.leads if lead.url not in known][:_LINKS]:
            named = (f"{self.link_id(it.url)} {_clip(it.text, _HEADING_BYTES)}" for it in leads)
            lines.append(f"Links: {'; '.join(named)}")
        if not lines and visit.skipped:
            lines.append(f"Nothing could be read. {visit.skipped[0].reason}")
        return "\n".join(lines) or "Nothing new."

    def link_id(self, url: str) -> str:
        return self._links.setdefault(url, f"L{len(self._links) + 1}")

    def passages(self, ids: Iterable[str]) -> list[Passage]:
        """Return the passages with those ids. An id that a model made up names nothing."""
        return [item.passage for name in ids if (item := self._shown.get(name))]

    def sources(self, ids: Iterable[str]) -> set[str]:
        """Return the addresses of the sources with those ids."""
        named = {name.strip(" []").upper() for name in ids}
        return {url for url, name in self._sources.items() if name in named}

    def url_of(self, name: str) -> str:
        links = (
            url for url, link_id in self._links.items() if link_id == name.strip(" []").upper()
        )
        for url in (
            *(it.source.url for it in self.passages([name])),
            *self.sources([name]),
            *links,
        ):
            return url
        raise ToolError(f"{name[:80]!r} is not an id. Give one from a result, such as P1 or L1.")

    def has_shown(self, passage: Passage) -> bool:
        return passage in self._shown

    def _lines(self, shown: Iterable[Evidence], sought: str, size: int) -> Iterator[str]:
        """List the passages under their sources, each of which is named only once."""
        by_url: dict[str, list[Evidence]] = {}
        for item in shown:
            by_url.setdefault(item.passage.source.url, []).append(item)
        for url, own in by_url.items():
            name = (
                "" if url in self._sources else _clip(own[0].passage.source.identity, _NAME_BYTES)
            )
            yield f"# {self._sources.setdefault(url, f'S{len(self._sources) + 1}')} {name}".strip()
            yield from (f"{item.id} {_preview(item.passage, sought, size)}" for item in own)


def _preview(passage: Passage, sought: str, size: int) -> str:
    """Show where it stands, and its text from the sentence or row with most of what is sought."""
    text, heads = passage.text, passage.with_heads().removesuffix(passage.text)
    start, _ = max(sentence_spans(text), key=lambda span: coverage(sought, text[slice(*span)]))
    start = 0 if len(text.encode(errors="replace")) <= size else start
    heads = "\t".join(passage.table.columns) if passage.table and start else heads
    above = (it for it in (*passage.headings[-1:], heads) if it and it not in passage.source.title)
    place = "".join(f"({_clip(each, _HEADING_BYTES)}) " for each in above)
    return f"{place}{'…' * bool(start)}{_clip(text[start:], size)}"


def _clip(text: str, limit: int) -> str:
    line = " ".join(text.split())
    clipped = line.encode(errors="replace")[:limit].decode(errors="ignore")
    return line if clipped == line else f"{clipped}…"
