"""Browsing and editing notes."""

import asyncio
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from quoth.errors import NotFoundError
from quoth.web.pages.graph import MOST_SHOWN, visible
from quoth.web.pages.note_text import changed_lines, gist_of, note_html
from quoth.web.pages.paging import PageNumber, paged, window
from quoth.web.rendering import render
from quoth.web.services import Served

router = APIRouter()


@router.get("/notes")
async def notes(
    request: Request, served: Served, tag: str = "", deleted: bool = False, page: PageNumber = 1
) -> Response:
    assistant = served.assistant
    found = await assistant.notes(tag or None, *window(page), deleted=deleted)
    gists = await asyncio.to_thread(lambda: [(note, gist_of(note.text)) for note in found])
    return render(
        request,
        "notes.html",
        tag=tag,
        deleted=deleted,
        tags=await assistant.tags(fresh=False),
        problems=await assistant.note_problems(),
        **paged(gists, page),
    )


@router.get("/new-note")
def new_note(request: Request, served: Served, title: str = "") -> Response:
    # Saving puts the title in this heading's place, and so leaves the user's own headings alone.
    parts = served.assistant.note_parts("# …\n\n")
    return render(request, "note-edit.html", note=None, title=title, parts=parts)


@router.get("/link")
async def follow_link(to: str, served: Served) -> Response:
    """A link to a note that does not exist yet offers to write it."""
    found = await served.assistant.linked_note(to)
    place = f"/notes/{quote(found.id)}" if found else f"/new-note?title={quote(to, safe='')}"
    return RedirectResponse(place, 303)


@router.get("/notes/{id}")
async def note(request: Request, id: str, served: Served) -> Response:
    found = await served.assistant.note(id)
    backlinks = await served.assistant.backlinks(found.id)
    html = await asyncio.to_thread(note_html, found.text)
    details = served.assistant.note_parts(found.text).details
    return render(request, "note.html", note=found, html=html, backlinks=backlinks, details=details)


@router.get("/notes/{id}/edit")
async def edit(request: Request, id: str, served: Served) -> Response:
    found = await served.assistant.note(id)
    parts = served.assistant.note_parts(found.text)
    return render(request, "note-edit.html", note=found, title=found.title, parts=parts)


@router.get("/notes/{id}/history")
async def history(
    request: Request, id: str, served: Served, revision: int | None = None
) -> Response:
    found = await served.assistant.note(id)
    revisions = {each.number: each for each in await served.assistant.note_history(found.id)}
    shown = revisions.get(revision or max(revisions))
    if shown is None:
        raise NotFoundError(f"“{found.title}” has no revision {revision}.")
    saved = (n for n, each in revisions.items() if n < shown.number and each.cause != "collision")
    base = revisions.get(max(saved, default=0))
    lines = await asyncio.to_thread(changed_lines, base.text if base else "", shown.text)
    return render(
        request,
        "note-history.html",
        note=found,
        revisions=list(reversed(revisions.values())),
        shown=shown,
        base=base,
        lines=list(lines),
    )


@router.get("/graph")
async def graph(request: Request, served: Served, around: str = "", tag: str = "") -> Response:
    assistant = served.assistant
    among = {note.id for note in await assistant.notes(tag, MOST_SHOWN)} if tag else None
    whole = await assistant.graph(fresh=not tag)
    centre = await assistant.note(around) if around else None
    shown = await asyncio.to_thread(visible, whole, centre.id if centre else None, among)
    return render(
        request, "graph.html", graph=shown, total=len(whole.titles), centre=centre, tag=tag
    )
