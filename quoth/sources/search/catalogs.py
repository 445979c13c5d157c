"""Catalogues that a researcher may choose: Wikipedia, arXiv and OpenAlex."""

import asyncio
import re
from collections.abc import Mapping
from datetime import date
from typing import ClassVar
from urllib.parse import quote
from xml.etree import ElementTree

from quoth.records import Record
from quoth.records.documents import Imprint, WorkKind
from quoth.sources.errors import SearchError
from quoth.sources.extract.imprint import page_range
from quoth.sources.extract.metadata import describe
from quoth.sources.search.apis import Keyed
from quoth.sources.search.engine import Api, EngineBusyError, SearchResult, number_in
from quoth.text.language import language_of
from quoth.text.terms import STOP_WORDS

_RESULTS = 10
_CREDITS_A_SEARCH = 10
_WORD = re.compile(r"[^\W_]+")
_ATOM = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}
_WITHDRAWN = re.compile(r"\b(?:has been|is|was) withdrawn\b|^withdrawn\b", re.IGNORECASE)


def _keywords(query: str) -> list[str]:
    """Return plain words, which no catalogue can take for operators of its query language."""
    return [word for word in _WORD.findall(query.lower()) if word not in STOP_WORDS]


class _Article(Record):
    title: str


class _Articles(Record):
    search: list[_Article]


class _WikipediaReply(Record):
    query: _Articles | None = None
    error: dict[str, object] = {}  # noqa: RUF012


class Wikipedia(Api):
    """Searches the edition in the query's language."""

    title = "Wikipedia"
    url = "https://{language}.wikipedia.org"
    interval = 0.3  # 200 requests a minute.

    async def search(self, query: str, since: date | None) -> list[SearchResult]:
        if not (words := _keywords(query)):
            return []
        site = self.url.format(language=await asyncio.to_thread(language_of, query))
        hits = await self._find(site, " ".join(words))
        # It demands every word, and no article has all those of a long query.
        return hits if hits or len(words) < 3 else await self._find(site, " OR ".join(words[:12]))

    async def _find(self, site: str, words: str) -> list[SearchResult]:
        params = {"action": "query", "list": "search", "format": "json", "srprop": ""}
        params |= {"srsearch": words[:300], "srlimit": str(_RESULTS)}
        reply = await self.ask(_WikipediaReply, "GET", f"{site}/w/api.php", params=params)
        if reply.query is None:  # Its errors come with status 200.
            raise EngineBusyError("Wikipedia could not search just now")
        names = {it.title: quote(it.title.replace(" ", "_"), "/:(),") for it in reply.query.search}
        return [SearchResult(url=f"{site}/wiki/{names[title]}", title=title) for title in names]


class Arxiv(Api):
    title = "arXiv"
    url = "https://export.arxiv.org/api/query"
    interval = 3.0  # As its terms of use ask.

    async def search(self, query: str, since: date | None) -> list[SearchResult]:
        if not (words := _keywords(query)):
            return []
        # Demanding every word of a long query finds nothing; its ranking favours papers with most.
        wanted = f"({(' AND ' if len(words) <= 4 else ' OR ').join(f'all:{w}' for w in words)})"
        if since:
            wanted += f" AND submittedDate:[{since:%Y%m%d}0000 TO {date.today():%Y%m%d}2359]"
        params = {"search_query": wanted, "max_results": _RESULTS, "sortBy": "relevance"}
        try:
            feed = ElementTree.fromstring(await self.send("GET", self.url, params=params))
        except ElementTree.ParseError:
            raise self.nonsense() from None
        if feed.tag != f"{{{_ATOM['']}}}feed":
            raise self.nonsense()
        return [_preprint(entry) for entry in feed.findall("entry", _ATOM)]


def _preprint(entry: ElementTree.Element) -> SearchResult:
    def field(name: str) -> str:
        return entry.findtext(name, "", _ATOM).strip()

    if "/api/errors" in field("id"):  # An error is a feed with one entry.
        raise SearchError("arXiv did not understand the query")
    page = field("id").replace("http://arxiv.org", "https://arxiv.org")
    authors = [name.text or "" for name in entry.findall("author/name", _ATOM)]
    paper = describe(field("title"), authors, field("published"), field("arxiv:doi"))
    if _WITHDRAWN.search(field("arxiv:comment")):
        paper = paper.model_copy(update={"retracted": True})
    pdf = page.replace("/abs/", "/pdf/")
    return SearchResult(url=pdf, paper=paper, abstract=field("summary"), abstract_url=page)


_KINDS: dict[str, WorkKind] = {
    **dict.fromkeys(("article", "review", "letter", "editorial"), "article-journal"),
    "preprint": "article",
    "book-chapter": "chapter",
    "book": "book",
    "dissertation": "thesis",
    "report": "report",
}


class _Author(Record):
    display_name: str | None = None


class _Authorship(Record):
    author: _Author = _Author()


class _Venue(Record):
    display_name: str | None = None
    issn_l: str | None = None


class _Biblio(Record):
    volume: str | None = None
    issue: str | None = None
    first_page: str | None = None
    last_page: str | None = None


class _Location(Record):
    source: _Venue | None = None
    pdf_url: str | None = None
    landing_page_url: str | None = None


class _Work(Record):
    id: str
    doi: str | None = None
    title: str | None = None
    publication_date: str | None = None
    is_retracted: bool | None = None
    authorships: tuple[_Authorship, ...] = ()
    type: str | None = None
    biblio: _Biblio | None = None
    primary_location: _Location | None = None
    best_oa_location: _Location | None = None
    abstract_inverted_index: dict[str, list[int]] | None = None

    def hit(self) -> SearchResult:
        authors = [authorship.author.display_name or "" for authorship in self.authorships]
        title = re.sub(r"</?(?:i|b|em|sub|sup|scp)>", "", self.title or "")
        paper = describe(title, authors, self.publication_date or "", self.doi or "")
        retracted = paper.retracted or bool(self.is_retracted)
        free = self.best_oa_location or _Location()
        places = (self.abstract_inverted_index or {}).items()
        words = sorted((place, word) for word, found in places for place in found)
        return SearchResult(
            url=free.pdf_url or free.landing_page_url or self.doi or self.id,
            paper=paper.model_copy(update={"retracted": retracted, "imprint": self._imprint()}),
            abstract=" ".join(word for _, word in words),
            abstract_url=self.id,
        )

    def _imprint(self) -> Imprint | None:
        venue, place = (self.primary_location or _Location()).source, self.biblio or _Biblio()
        if not (venue and self.type in _KINDS):
            return None
        kind, name = _KINDS[self.type], venue.display_name or ""
        return Imprint(
            kind=kind,
            container=name if kind in ("article-journal", "chapter") else "",
            issuer="" if kind in ("article-journal", "chapter") else name,
            volume=place.volume or "",
            issue=place.issue or "",
            pages=page_range(place.first_page, place.last_page),
            issn=venue.issn_l or "",
        )


class _Works(Record):
    results: list[_Work]


class OpenAlex(Keyed):
    title = "OpenAlex"
    url = "https://api.openalex.org/works"
    interval = 0.1
    refusals: ClassVar = {401: "rejected the key: check OPENALEX_API_KEY"}

    def check(self, status: int, headers: Mapping[str, str]) -> None:
        """A burst and a spent day both get 429. Only the second lasts, or leaves no credit."""
        credit = number_in(headers, "x-ratelimit-remaining")
        spent = credit is not None and credit < _CREDITS_A_SEARCH
        if status == 429 and (spent or (number_in(headers, "retry-after") or 0) > 300):
            raise SearchError(
                "OpenAlex has used up today's allowance, which is larger with a free "
                "OPENALEX_API_KEY"
            )
        super().check(status, headers)

    async def search(self, query: str, since: date | None) -> list[SearchResult]:
        if not (words := " ".join(_keywords(query))):
            return []
        params = {"search": words, "per_page": _RESULTS, "select": ",".join(_Work.model_fields)}
        params |= {"filter": f"from_publication_date:{since}"} if since else {}
        # In a header, because addresses end up in logs.
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        reply = await self.ask(_Works, "GET", self.url, params=params, headers=headers)
        return [work.hit() for work in reply.results]
