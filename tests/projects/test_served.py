"""Projects in the API and the app."""

import re
from contextlib import asynccontextmanager

import httpx2
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from quoth import Assistant
from quoth.watching import Subject
from quoth.web.server import opened
from tests.support.browser import chromium
from tests.support.server import Server, until

FLOW = "flows/hello.yaml"


@asynccontextmanager
async def served(project="main"):
    async with Assistant(project=project) as ours, opened(ours, "127.0.0.1", 0) as server:
        transport, address = httpx2.ASGITransport(server.config.app), server.services.address
        async with httpx2.AsyncClient(transport=transport, base_url=address) as client:
            await client.get("/sign-in", params={"token": server.services.credentials.token})
            yield client


def found(pattern, reply):
    return re.search(pattern, reply.text)[1]


async def proof(client, page):
    return {"X-CSRF-Token": found('name="csrf" content="(\\w+)', await client.get(page))}


async def test_no_page_or_route_shows_another_projects_work(acme, birch):
    async with served() as client:
        [note] = (await client.get("/projects/acme/api/notes")).json()
        paths = [*(await client.get("/openapi.json")).json()["paths"]]
        paths += re.findall('href="(/[a-z]*)"', (await client.get("/")).text)
        for path in (
            path.format(id=note["id"]) for path in paths if re.match(r"[^{]*({id}|$)", path)
        ):
            for prefix in ("", f"/projects/{birch.name}"):
                reply = await client.get(prefix + path)
                assert reply.status_code < 500 and not re.search("March|memo.md", reply.text), path

        assert "memo.md" in (await client.get("/projects/acme/documents")).text
        memo = {"sources": ["projects/Acme/uploads/memo.md"]}
        reply = await client.post("/api/sources", json=memo, headers=await proof(client, "/"))
        assert "belongs to the project" in reply.text


async def test_a_page_cannot_write_to_another_project_nor_a_feed_key_read_it(acme, birch):
    async with served() as client:
        watch, headers = {"flow": FLOW}, await proof(client, "/projects/Acme/")
        assert (await client.post("/api/watches", json=watch, headers=headers)).status_code == 403
        headers["Referer"] = f"{client.base_url}/projects/Acme/watches"
        assert (await client.post("/api/watches", json=watch, headers=headers)).is_success
        assert (await client.get("/api/watches")).json() == []

        feed = found(
            r"(/projects/Acme/feed\.atom\?key=\w+)", await client.get("/projects/Acme/watches")
        )
        assert "Did you mean `Acme`" in (await client.get("/projects/Acmee/api/notes")).text
        client.cookies.clear()
        assert (await client.get(feed)).status_code == 200
        for other in (feed.replace("Acme", birch.name), "/projects/Acmee/api/notes"):
            assert (await client.get(other)).status_code == 401


async def test_a_server_started_in_a_project_serves_no_other(acme, birch):
    async with served(birch.name) as client, served() as beside:
        assert [each["name"] for each in (await client.get("/api/projects")).json()] == [birch.name]
        assert "Acme" not in (await client.get("/")).text
        for other in ("Acme", "main"):
            assert (await client.get(f"/projects/{other}/api/notes")).status_code == 404
        assert "already running" in (await beside.get(f"/projects/{birch.name}/api/notes")).text


def test_the_watches_of_a_project_that_nobody_visits_are_kept(acme, workspace):
    assistant = Assistant(project="acme")
    assistant.watches().put(Subject(flow=FLOW), every_hours=0.0001)

    with Server(workspace.home) as server:
        assert until(assistant.library.runs.list)[0].kind == "flow"
        assert server.get("/runs") == []
    assistant.library.close()


def switch(page, name):
    page.get_by_title("Switch project").click()
    page.locator(".switcher").get_by_role("link", name=name).click()


def test_each_tab_stays_in_the_project_that_it_switched_to(acme, workspace):
    with Server(workspace.home) as server, chromium() as browser:
        context = browser.new_context(viewport={"width": 375, "height": 700})
        first, second = context.new_page(), context.new_page()
        first.goto(server.link)
        switch(first, "New project…")
        first.get_by_label("Name").fill("Birch Café")
        first.get_by_role("button", name="Make it").click()
        expect(first.get_by_title("Switch project")).to_contain_text("Birch Café", timeout=60_000)
        first.get_by_role("link", name="Notes").click()
        first.get_by_role("link", name="New note").click()

        second.goto(server.url)
        switch(second, "Acme")
        second.get_by_role("link", name="Notes").click()
        expect(second.get_by_role("link", name="The merger")).to_be_visible(timeout=60_000)
        assert second.url == f"{server.url}/projects/Acme/notes"

        first.get_by_label("Title").fill("Menu")
        first.get_by_role("button", name="Save").click()
        first.wait_for_url("**/projects/Birch*/notes/*")
        assert [path.parts[-3] for path in workspace.home.rglob("menu.md")] == ["Birch Café"]

        second.get_by_title("Switch project").click()
        assert Axe().run(second, ".rail").violations_count == 0
        assert second.evaluate("document.documentElement.scrollWidth <= innerWidth")
        second.get_by_role("link", name="Main workspace").click()
        second.get_by_role("link", name="Notes").click()
        expect(second.get_by_text("No notes yet")).to_be_visible(timeout=60_000)
