"""Testing each thing that a run depends on, by using it."""

import asyncio
import difflib
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Awaitable, Callable, Sized
from contextlib import aclosing
from typing import Literal

from quoth.agent.models import Models
from quoth.agent.probe import probe
from quoth.checking import check, warm
from quoth.errors import QuothError
from quoth.events import Emit, Event, Notice, from_threads, ignore
from quoth.library import Library
from quoth.records import Record
from quoth.retrieval import relevance
from quoth.retrieval.models.embedder import load_embedder
from quoth.settings import Settings, read_dotenv
from quoth.settings.chat import ROLES, Endpoint
from quoth.settings.group import Group
from quoth.sources.errors import SearchError
from quoth.sources.fetch.transport import new_client
from quoth.sources.search.blocks import forget_blocks
from quoth.sources.search.searcher import searchers
from quoth.team.cards import Cards

_QUERY = "time"
_LOW_DISK_BYTES = 200_000_000

Status = Literal["ok", "warning", "failed"]
ListTools = Callable[[Emit], Awaitable[Sized]]
Found = tuple[Status, str]


class Checkup(Record):
    name: str
    status: Status
    detail: str
    """What was found, and the remedy if it is a fault."""


async def examine(
    settings: Settings, library: Library, list_tools: ListTools, emit: Emit = ignore
) -> list[Checkup]:
    """Run every checkup. One that fails does not stop the others."""
    tell = from_threads(emit)

    def notify(text: str) -> None:
        tell(Notice(text=text))

    async with aclosing(Models(settings.chat)) as models:
        tests = {
            "settings": asyncio.to_thread(_settings, settings),
            "workspace": asyncio.to_thread(_workspace, settings),
            "archive": asyncio.to_thread(_archive, library),
            "tools": _tools(list_tools),
            **await _chat_models(settings, models),
            "search": _search(settings),
            "embedding model": asyncio.to_thread(_embedder, settings, notify),
            "ranking model": asyncio.to_thread(_ranker, notify),
            "checking model": asyncio.to_thread(_checker, notify),
        }
        return await asyncio.gather(*(_checkup(name, test) for name, test in tests.items()))


async def _checkup(name: str, test: Awaitable[Found]) -> Checkup:
    try:
        status, detail = await test
    except (QuothError, SearchError) as error:
        status, detail = "failed", str(error)
    except (OSError, sqlite3.Error) as error:
        status, detail = "failed", f"{error}. Check the disk's free space, and QUOTH_HOME."
    return Checkup(name=name, status=status, detail=detail)


def _settings(settings: Settings) -> Found:
    cards = Cards(settings.workspace)
    roles = [cards.complete(name) for name in cards.names]
    groups = (group for group in vars(settings).values() if isinstance(group, Group))
    known = {str(each.alias) for group in groups for each in type(group).model_fields.values()}
    known |= {"QUOTH_HOME", "QUOTH_PROJECT"}
    slips = [
        f"{name} is not a setting. Did you mean {near}?"
        for name in sorted(_variables(settings) - known)
        if name.startswith("QUOTH")
        for near in difflib.get_close_matches(name, known, n=1, cutoff=0.85)
    ]
    if slips:
        return "warning", " ".join(slips)
    return "ok", f"The settings and {len(roles)} role cards are valid."


def _variables(settings: Settings) -> set[str]:
    return {*os.environ, *read_dotenv(settings.workspace.dotenv)}


def _workspace(settings: Settings) -> Found:
    root = settings.workspace.root
    root.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=root).close()
    free = shutil.disk_usage(root).free
    if free < _LOW_DISK_BYTES:
        return "warning", f"{root} has only {free / 1e6:.0f} MB free. Make some room."
    return "ok", f"{root} can be written, and has {free / 1e9:,.1f} GB free."


def _archive(library: Library) -> Found:
    verdict = library.archive.value("PRAGMA quick_check(1)")
    if verdict != "ok":
        return "failed", f"The archive is damaged ({verdict}). Run `quoth restore BACKUP`."
    library.notes.sync()
    if problems := library.notes.problems():
        return "warning", " ".join(problems)
    return "ok", f"{library.workspace.archive} is sound."


async def _tools(list_tools: ListTools) -> Found:
    events: list[Event] = []
    tools = await list_tools(events.append)
    if faults := [event.text for event in events if event.kind == "notice"]:
        return "warning", " ".join(faults)
    return "ok", f"All {len(tools)} tools load."


async def _chat_models(settings: Settings, models: Models) -> dict[str, Awaitable[Found]]:
    """Return one test for each distinct model, named for the first role that has it."""
    roles: dict[Endpoint, str] = {}
    for role, model in (await asyncio.to_thread(_card_models, settings)).items():
        if endpoint := settings.chat.endpoint(role, model):
            roles.setdefault(endpoint, role)
    if not roles:
        return {"chat model": _quote_mode(settings)}
    return {
        f"{role}'s model" if len(roles) > 1 else "chat model": _chat_model(models, endpoint)
        for endpoint, role in roles.items()
    }


def _card_models(settings: Settings) -> dict[str, str | None]:
    try:
        cards = Cards(settings.workspace)
        return {name: cards[name].model for name in cards.names}
    except QuothError:  # The checkup of the settings reports this.
        return dict.fromkeys(ROLES)


async def _quote_mode(settings: Settings) -> Found:
    remedy = "For written reports, run `quoth setup`."
    if (settings.chat.model or "none").lower() != "none":
        return "warning", f"QUOTH_MODEL has no server, so reports are made of quotes. {remedy}"
    return "ok", f"None, so reports are made of quotes. {'' if settings.chat.model else remedy}"


async def _chat_model(models: Models, endpoint: Endpoint) -> Found:
    probed = await probe(models, endpoint)
    return "warning" if probed.worries else "ok", " ".join((*probed.facts, *probed.worries))


async def _search(settings: Settings) -> Found:
    forget_blocks()  # The user may have moved to another network.
    async with new_client(guard=None, contact=settings.sources.contact) as client:
        hits = await searchers(settings.sources, client)["web"].search(_QUERY)
    if not hits:
        return "warning", f"“{_QUERY}” found nothing. Check the service, or set QUOTH_SEARCH."
    services = ", ".join(settings.sources.services)
    return "ok", f"“{_QUERY}” found {len(hits)} results. Queries may go to: {services}."


def _embedder(settings: Settings, notify: Callable[[str], None]) -> Found:
    try:
        embedder = load_embedder(settings.memory.embedding_model, notify)
    except QuothError as error:
        return "failed", f"{error} QUOTH_EMBEDDING_MODEL names it."
    return "ok", f"{embedder.name} gives {embedder.embed([_QUERY]).shape[1]} dimensions."


def _ranker(notify: Callable[[str], None]) -> Found:
    relevance.load(notify)
    texts = ["Entry to the museum is free.", "The ferry sails twice a day."]
    if not (scores := relevance.relevance("What does it cost to visit the museum?", texts)):
        return "failed", "It cannot be loaded, so ranking goes by keywords. Run `quoth download`."
    if scores[0] > scores[1]:
        return "ok", "It tells an answer from other text."
    return "failed", "It cannot tell an answer from other text. Delete Quoth's cache of models."


def _checker(notify: Callable[[str], None]) -> Found:
    warm("en", notify)
    passages = ["The museum was opened by the mayor, and entry to it is free of charge."]
    true, false = "Entry to the museum is free.", "Entry to the museum is not free."
    if check(true, passages).supported and not check(false, passages).supported:
        return "ok", "It tells a claim from its opposite."
    return "failed", "It cannot tell a claim from its opposite. Delete Quoth's cache of models."
