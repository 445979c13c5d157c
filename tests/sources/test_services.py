"""Each search client, against replies in the shape that its service documents."""

import json
from copy import copy
from datetime import date, timedelta

import pytest
from pydantic import SecretStr

from quoth.sources.errors import SearchError
from quoth.sources.search.apis import Brave, Searxng, Tavily
from quoth.sources.search.catalogs import Arxiv, OpenAlex, Wikipedia
from quoth.sources.search.engine import EngineBusyError
from tests.support.site import Reply, as_json, in_turn

KEY = SecretStr("key-of-the-user")
SINCE = date(2024, 5, 1)
FEED = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:a="http://arxiv.org/schemas/atom">{}</feed>'
ENTRY = """<entry><id>http://arxiv.org/abs/2101.00001v2</id><title>Eels and
  turbines</title><published>2021-01-04T10:00:00Z</published><summary> Eels wait. </summary>
  <author><name>N. Okafor</name></author><author><name>Li Wei</name></author>
  <a:doi>10.1234/eels</a:doi><a:comment>{}</a:comment></entry>"""


@pytest.fixture
def serve(site, client):
    """Return a function that gives an engine whose service is played by the site."""

    def serve(kind, *replies):
        engine = kind(client, KEY) if kind in (Brave, Tavily, OpenAlex) else kind(client)
        engine.url, engine.asked = f"{site.url}/api", []
        reply = in_turn(*replies)

        def answer(request):
            engine.asked.append(copy(request))
            return reply(request)

        site.pages["/api"] = site.pages["/api/w/api.php"] = answer
        return engine

    return serve


def urls(hits):
    return [hit.url for hit in hits]


async def test_searxng_gets_no_commands_and_a_period(site, client):
    site.results = ["/barrage"]
    since = date.today() - timedelta(days=20)

    hits = await Searxng(client, site.url).search("!!g tidal :fr power", since)

    assert urls(hits) == [f"{site.url}/barrage"]
    assert site.requests == ["/search?q=g+tidal+fr+power&format=json&time_range=month"]


async def test_searxng_whose_engines_are_blocked_has_not_found_nothing(site, client):
    site.pages["/search"] = as_json({"results": [], "unresponsive_engines": [["x", "CAPTCHA"]]})
    with pytest.raises(EngineBusyError, match="blocked"):
        await Searxng(client, site.url).search("tides", None)


async def test_the_password_of_searxng_is_sent_but_is_not_in_its_name(site, client):
    site.pages["/search"] = lambda asked: as_json(
        {"results": [{"url": asked.headers["Authorization"]}]}
    )
    engine = Searxng(client, f"http://me:secret@{site.host}")

    assert urls(await engine.search("tides", None)) == ["Basic bWU6c2VjcmV0"]
    assert "secret" not in engine.url


async def test_brave_gets_its_key_and_dates_and_sets_the_pace(serve):
    found = {"type": "search", "web": {"results": [{"url": "https://a.example/"}]}}
    brave = serve(Brave, as_json(found, **{"X-RateLimit-Limit": "1, 2000"}))

    assert urls(await brave.search("tides", SINCE)) == ["https://a.example/"]
    assert brave.asked[0].headers["X-Subscription-Token"] == KEY.get_secret_value()
    assert brave.asked[0].args["freshness"] == f"2024-05-01to{date.today()}"
    assert brave.interval >= 1


async def test_brave_is_told_the_language_and_asked_for_plain_snippets(serve):
    result = {"url": "https://a.example/", "description": "Tea &amp; tides"}
    brave = serve(Brave, as_json({"type": "search", "web": {"results": [result]}}))

    assert [hit.snippet for hit in await brave.search("青岚茶", None)] == ["Tea & tides"]
    asked = brave.asked[0].args
    assert (asked["search_lang"], asked["text_decorations"]) == ("zh-hans", "false")
    assert asked["country"] == "ALL"


@pytest.mark.parametrize(
    ("limit", "left", "passing"),
    [("1, 2000", "0, 900", True), ("1, 2000", "1, 0", False), ("50, 0", "0, 0", True)],
)
async def test_brave_tells_a_busy_second_from_a_spent_month(serve, limit, left, passing):
    headers = {"X-RateLimit-Limit": limit, "X-RateLimit-Remaining": left}
    with pytest.raises(SearchError) as caught:
        await serve(Brave, as_json({}, 429, **headers)).search("tides", None)
    assert isinstance(caught.value, EngineBusyError) == passing


async def test_tavily_gets_its_key_and_the_cheap_kind_of_search(serve):
    tavily = serve(Tavily, as_json({"results": [{"url": "https://a.example/", "score": 0.9}]}))

    assert urls(await tavily.search("tides", SINCE)) == ["https://a.example/"]
    assert tavily.asked[0].headers["Authorization"] == f"Bearer {KEY.get_secret_value()}"
    assert json.loads(tavily.asked[0].body) == {
        "query": "tides",
        "max_results": 20,
        "search_depth": "basic",
        "start_date": "2024-05-01",
    }


async def test_wikipedia_asks_for_any_word_when_no_article_has_all(serve):
    none, one = ({"query": {"search": found}} for found in ([], [{"title": "Tide mill (A&B?)"}]))
    wikipedia = serve(Wikipedia, as_json(none), as_json(one))

    hits = await wikipedia.search("What is the insource:tidal -barrage?", None)

    assert urls(hits) == [f"{wikipedia.url}/wiki/Tide_mill_(A%26B%3F)"]
    assert [request.args["srsearch"] for request in wikipedia.asked] == [
        *("insource tidal barrage", "insource OR tidal OR barrage")
    ]


async def test_wikipedia_is_searched_in_the_language_of_the_query(serve, site):
    wikipedia = serve(Wikipedia, Reply(status=500))
    wikipedia.url = site.url + "/{language}"
    site.pages["/zh/w/api.php"] = as_json({"query": {"search": [{"title": "茶"}]}})

    assert urls(await wikipedia.search("青岚茶", None)) == [f"{site.url}/zh/wiki/%E8%8C%B6"]


@pytest.mark.parametrize(
    ("comment", "retracted"), [("9 pages", False), ("This paper has been withdrawn", True)]
)
async def test_arxiv_gives_the_paper_and_its_record(serve, comment, retracted):
    arxiv = serve(Arxiv, FEED.format(ENTRY.format(comment)))

    (hit,) = await arxiv.search('eels AND "turbines"', SINCE)

    assert (hit.url, hit.abstract) == ("https://arxiv.org/pdf/2101.00001v2", "Eels wait.")
    assert (hit.paper.title, hit.paper.authors) == ("Eels and turbines", ("N. Okafor", "Li Wei"))
    assert (hit.paper.year, hit.paper.doi, hit.paper.retracted) == (2021, "10.1234/eels", retracted)
    assert (
        arxiv.asked[0]
        .args["search_query"]
        .startswith("(all:eels AND all:turbines) AND submittedDate:[202405010000 TO ")
    )


async def test_openalex_gives_the_free_copy_the_abstract_and_the_retraction(serve):
    work = {
        "id": "https://openalex.org/W1",
        "doi": "https://doi.org/10.1234/eels",
        "title": "<i>Anguilla</i> and turbines",
        "publication_date": "2021-01-04",
        "is_retracted": True,
        "authorships": [{"author": {"display_name": "Li Wei"}}, {"author": {}}],
        "best_oa_location": {"pdf_url": "https://a.example/eels.pdf"},
        "abstract_inverted_index": {"wait": [1, 3], "Eels": [0], "and": [2]},
    }
    bare = dict.fromkeys(work) | {"id": "https://openalex.org/W2", "authorships": []}
    openalex = serve(OpenAlex, as_json({"meta": {}, "results": [work, bare]}))

    full, sparse = await openalex.search("eels, turbines?", SINCE)

    assert (full.url, full.abstract) == ("https://a.example/eels.pdf", "Eels wait and wait")
    assert (full.paper.title, full.paper.authors) == ("Anguilla and turbines", ("Li Wei",))
    assert (full.paper.year, full.paper.doi, full.paper.retracted) == (2021, "10.1234/eels", True)
    assert (sparse.url, sparse.paper.retracted) == ("https://openalex.org/W2", False)
    assert openalex.asked[0].args["filter"] == "from_publication_date:2024-05-01"
    assert KEY.get_secret_value() not in openalex.asked[0].path


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        (Brave, as_json({"type": "search", "query": {}})),
        (Tavily, as_json({"results": []})),
        (Wikipedia, as_json({"query": {"search": []}})),
        (Arxiv, Reply(FEED.format(""))),
        (OpenAlex, as_json({"results": []})),
    ],
)
async def test_an_empty_reply_is_no_results(serve, kind, reply):
    assert await serve(kind, reply).search("tides", None) == []


@pytest.mark.parametrize(
    ("kind", "reply", "message"),
    [
        (Brave, Reply(status=422), "check BRAVE_API_KEY"),
        (Brave, Reply(status=402), "no credit"),
        (Tavily, Reply(status=401), "check TAVILY_API_KEY"),
        (Tavily, Reply(status=432), "limit of the plan"),
        (OpenAlex, as_json({}, 429, **{"X-RateLimit-Remaining": "3"}), "today's allowance"),
        (OpenAlex, as_json({}, 429, **{"Retry-After": "53578"}), "today's allowance"),
        (OpenAlex, as_json({}, 429, **{"X-RateLimit-Remaining": "900"}), "limited its rate"),
        (Brave, Reply(status=400), "its Search plan"),
        (OpenAlex, Reply(status=403), "limited its rate"),
        (Wikipedia, as_json({"error": {"code": "cirrussearch-too-busy-error"}}), "just now"),
        (
            Arxiv,
            Reply(FEED.format("<entry><id>http://arxiv.org/api/errors#x</id></entry>")),
            "query",
        ),
        (Arxiv, Reply(status=503), "503"),
        *(
            (kind, Reply("<html><p>Sign in to the Wi-Fi</p></html>"), "something other than")
            for kind in (Brave, Tavily, Wikipedia, Arxiv, OpenAlex)
        ),
    ],
)
async def test_an_error_names_its_cause_and_never_the_key(serve, kind, reply, message):
    with pytest.raises(SearchError, match=message) as caught:
        await serve(kind, reply).search("tides", None)
    assert KEY.get_secret_value() not in str(caught.value)
