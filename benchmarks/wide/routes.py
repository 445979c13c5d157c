"""The API's routes and the app's pages, called in this process. Runs go to the real worker."""

import asyncio
import secrets
from contextlib import asynccontextmanager

import httpx2

from benchmarks.wide.stage import FLOW, QUESTION, TOPIC
from quoth.web import api, pages
from quoth.web.server import opened

_PARTS = {
    "/api": (
        api.runs,
        api.reports,
        api.revisions,
        api.notes,
        api.archive,
        api.sources,
        api.watches,
        api.projects,
    ),
    "": (
        pages.runs,
        pages.reports,
        pages.versions,
        pages.notes,
        pages.search,
        pages.sources,
        pages.watches,
        pages.sign_in,
        pages.projects,
    ),
}


@asynccontextmanager
async def _served(stage):
    async with stage.assistant() as assistant, opened(assistant, "127.0.0.1", 0) as server:
        services = server.services
        async with httpx2.AsyncClient(
            transport=httpx2.ASGITransport(server.config.app),
            base_url=services.address,
            headers={"Authorization": f"Bearer {services.credentials.token}"},
        ) as client:
            known = {"run": stage.run, "name": stage.report.stem, "id": stage.note}
            known |= {"source": stage.source.id, "page": 1, "number": 1}

            async def call(route, places=(), **request):
                method, path = route.format_map(known | dict(places)).split(" ", 1)
                with stage.timing(route):
                    reply = await client.request(method, path, **request)
                assert not reply.is_error, f"{route}: {reply.text}"
                return reply.json() if path.startswith("/api") and method == "POST" else None

            yield call, services


async def exercise(stage):
    async with _served(stage) as (call, services):
        await services.assistant.recall(TOPIC)  # No one route should pay to open the index.
        given = {"q": QUESTION, "to": stage.note, "url": stage.source.url, "run": stage.run}
        for route in names():
            if route.startswith("GET "):
                await call(route, params=given)
        for listing in ("/reports?sort=newest", "/reports?sort=title", "/documents?all=true"):
            await call(f"GET {listing}")
        await call("POST /sign-in", data={"token": services.credentials.token})
        await call("POST /sign-out")
        await _change_the_archive(call, stage)
        await _start_runs(call, stage, services.queue)


async def forget(stage):
    async with _served(stage) as (call, services):
        note = await services.assistant.save_note(secrets.token_hex(4), "First.")
        await call("DELETE /api/notes/{id}", {"id": note.id})
        await call("DELETE /api/documents/{name}", {"name": stage.filed.pop().name})


async def _change_the_archive(call, stage):
    text = {"title": secrets.token_hex(4), "text": "First."}
    note = await call("POST /api/notes", json=text)
    edit = {**text, "text": "Second.", "base_revision": note["revision"]}
    await call("PUT /api/notes/{id}", note, json=edit)
    await call("POST /api/notes/{id}/restore", note, json={"revision": note["revision"]})
    await call("POST /api/projects", json={"name": secrets.token_hex(4)})
    sent, named = stage.document(), stage.document()
    await call("POST /api/documents", files={"files": (sent.name, sent.read_bytes())})
    await call("POST /api/sources", json={"sources": [str(named)]})
    await call("POST /api/reports/{name}/verify")
    await call("PATCH /api/reports/{name}", json={"title": TOPIC})
    await call("DELETE /api/reports/{name}")
    await call("POST /api/reports/{name}/restore")


async def _start_runs(call, stage, queue):
    """Most of these answer once the run is queued. Its work is timed under `Assistant`."""

    async def finish(run):
        if job := queue.jobs.get(run["run"]):
            await job.over.wait()

    await finish(await call("POST /api/flows", json={"file": FLOW}))
    # The first question loads the worker's models.
    for _ in range(2):
        await call("POST /api/ask", json={"question": QUESTION})
    await finish(cited := await call("POST /api/cite", json={"draft": stage.draft().name}))
    for route in ("/cite", "/cite/{run}", "/api/cite/{run}", "/api/cite/{run}/copy"):
        await call(f"GET {route}", cited)
    await call("DELETE /api/cite/{run}", cited)
    watch = await call("POST /api/watches", json={"flow": FLOW})
    await finish(await call("POST /api/watches/{id}/check", watch))
    await call("DELETE /api/watches/{id}", watch)
    await finish(await call("POST /api/reports/{name}/update"))
    asked = await call("POST /api/ask", json={"question": QUESTION, "about": stage.report.stem})
    await call("GET /conversations/{run}", asked)
    await finish(await call("POST /api/reports/{name}/revise", json={"instruction": "shorter"}))
    await call("POST /api/reports/{name}/edits", json={"old": "# ", "new": "# The ", "at": 0})
    await call("POST /api/reports/{name}/versions/{number}/restore")
    run = await call("POST /api/runs", json={"topic": TOPIC, "depth": "quick", "review": True})
    await _prompt(queue, run)
    await call("POST /api/runs/{run}/cancel", run)
    await call("POST /api/runs/{run}/resume", run)
    asked = {**run, "prompt": await _prompt(queue, run)}
    await finish(await call("POST /api/runs/{run}/prompts/{prompt}", asked, json={"allow": True}))


async def _prompt(queue, run):
    while not (prompts := queue.jobs[run["run"]].prompts):
        await asyncio.sleep(0.05)
    return next(iter(prompts))


def names():
    return [
        f"{method} {prefix}{route.path_format}"
        for prefix, parts in _PARTS.items()
        for part in parts
        for route in part.router.routes
        for method in route.methods
    ]
