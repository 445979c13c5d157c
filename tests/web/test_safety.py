import re
import stat

import pytest

from quoth.confinement import confine
from quoth.errors import UsageError
from quoth.web import api, pages

PARTS = [api.runs, api.reports, api.notes, api.archive, api.sources, api.watches]
PAGES = [pages.runs, pages.reports, pages.notes, pages.search, pages.sources, pages.watches]
ROUTES = [
    (method, prefix + re.sub(r"{\w+}", "x", route.path_format))
    for prefix, parts in (("/api", PARTS), ("", PAGES))
    for part in parts
    for route in part.router.routes
    for method in route.methods
]


@pytest.fixture
def browser(server):
    """A client with the cookie that the sign-in link gives."""
    with server.client() as client:
        client.signed_in = client.get(server.link)
        yield client


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_no_route_answers_without_the_token(server, headers):
    with server.client(**headers) as stranger:
        stranger.get("/sign-in?token=wrong")
        statuses = {route: stranger.request(*route).status_code for route in ROUTES}

    assert len(statuses) > 40 and set(statuses.values()) == {401}


def test_the_cookie_is_not_the_token_and_the_token_file_is_private(server, browser):
    cookie = browser.signed_in.headers["set-cookie"]

    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and server.token not in cookie
    assert stat.S_IMODE((server.home / ".quoth/token").stat().st_mode) == 0o600


def test_signing_out_ends_that_session_for_any_copy_of_its_cookie(server, browser):
    copy = {"Cookie": browser.signed_in.headers["set-cookie"].partition(";")[0]}
    proof = re.search(r'name="csrf" content="(\w+)"', browser.get("/").text)[1]
    with server.client(**copy) as same, server.client() as other:
        other.get(server.link)
        assert same.get("/api/runs").status_code == 200

        browser.post("/sign-out", headers={"X-CSRF-Token": proof}).raise_for_status()

        assert (same.get("/api/runs").status_code, other.get("/api/runs").status_code) == (401, 200)


def test_a_cookie_alone_changes_nothing(browser):
    page = browser.get("/notes")
    proof = {"X-CSRF-Token": re.search(r'name="csrf" content="(\w+)"', page.text)[1]}

    def status(headers):
        return browser.post("/api/notes", json={"title": "Proof"}, headers=headers).status_code

    assert status({}) == status({**proof, "Origin": "http://127.0.0.1:1"}) == 403
    assert status(proof) == 201
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]


def test_a_page_can_still_save_after_another_sign_in(server, browser):
    proof = {"X-CSRF-Token": re.search(r'name="csrf" content="(\w+)"', browser.get("/").text)[1]}

    browser.get(server.link)

    assert browser.post("/api/notes", json={"title": "Later"}, headers=proof).status_code == 201


def test_blank_sources_do_not_become_a_web_search(server):
    reply = server.api.post("/api/runs", json={"topic": "Our merger", "sources": ["", " "]})

    assert reply.status_code == 400 and "blank" in reply.json()["detail"]


def test_an_unknown_host_name_is_refused(server):
    assert server.api.get("/api/notes", headers={"Host": "other.example"}).status_code == 400
    assert server.api.get("/api/notes", headers={"Host": "localhost:9"}).status_code == 200


@pytest.mark.parametrize(
    ("then", "to"), [("/notes", "/notes"), ("//other.example", "/"), ("/\\other.example", "/")]
)
def test_signing_in_leads_only_to_our_own_pages(server, browser, then, to):
    reply = browser.post("/sign-in", data={"token": server.token, "then": then})

    assert reply.headers["location"] == to


def test_an_oversized_body_is_refused(server):
    assert server.api.post("/api/notes", content=b" " * 4_000_001).status_code == 413


def test_paths_outside_the_workspace_are_refused(server, tmp_path):
    outside = tmp_path / "private.yaml"
    outside.write_text("steps: [{id: a, ask: Why}]")
    (server.home / "linked.yaml").symlink_to(outside)
    (server.home / "flows/reader.yaml").write_text(
        f"steps: [{{id: a, research: Why, with: {{sources: ['{outside}']}}}}]"
    )
    names = [str(outside), outside.as_uri(), "linked.yaml", "../", ".quoth/token", "x" * 999, "\0"]
    before = server.get("/runs", limit=200)

    replies = [server.api.post("/api/flows", json={"file": "flows/reader.yaml"})]
    for name in names:
        replies += [
            server.api.post("/api/runs", json={"topic": "Why", "sources": [name]}),
            server.api.post("/api/sources", json={"sources": [name]}),
            server.api.post("/api/flows", json={"file": name}),
            server.api.post("/api/watches", json={"flow": name}),
            server.api.post("/api/watches", json={"report": name}),
        ]
    replies.append(server.api.post("/api/runs", json={"topic": "Why", "plan": str(outside)}))

    assert {reply.status_code for reply in replies} <= {400, 404, 422}
    assert len(server.get("/runs", limit=200)) == len(before)


@pytest.mark.parametrize("name", [".env", "mcp.json", "a/../../b", "~", "notes/.obsidian/app.json"])
def test_confine_refuses_what_is_outside_or_secret(tmp_path, name):
    with pytest.raises(UsageError):
        confine(name, tmp_path)


def test_confine_allows_further_folders_even_below_a_hidden_one(tmp_path):
    extra = tmp_path / ".config/papers"

    assert confine(extra / "a.pdf", tmp_path / "home", [extra]) == extra / "a.pdf"
    assert confine("uploads/../a.pdf", tmp_path) == tmp_path / "a.pdf"
