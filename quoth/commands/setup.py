"""Choosing a chat model: finding one, trying it, and saving it in the workspace's `.env`."""

import asyncio
import io
import json
import re
from collections.abc import Collection, Mapping
from contextlib import aclosing
from pathlib import Path

from dotenv.parser import parse_stream
from pydantic import SecretStr, ValidationError

from quoth.agent.chat.listing import chat_models
from quoth.agent.chat.server import NO_KEY, ChatServer
from quoth.agent.models import Models
from quoth.agent.probe import probe
from quoth.errors import QuothError, UsageError
from quoth.files import read_text, write_atomically
from quoth.settings import Settings, read_dotenv
from quoth.settings.chat import OPENAI_URL, ROLES, ChatSettings, Endpoint
from quoth.settings.providers import LOCAL_SERVERS, PROVIDERS, ModelChoice, ModelSetup, Provider

_OF_THE_OLD_MODEL = ("QUOTH_MODEL_PRICE", "QUOTH_CONTEXT_TOKENS", "QUOTH_MODEL_API")


async def local_models() -> list[Provider]:
    """Return each chat model that a server on this machine offers at its usual port."""

    async def offered(title: str, url: str) -> list[Provider]:
        async with aclosing(await asyncio.to_thread(ChatServer, _endpoint(url))) as server:
            return [Provider(title, url, name) for name in await chat_models(server, url)]

    found = await asyncio.gather(*(offered(*each) for each in LOCAL_SERVERS.items()))
    return [model for models in found for model in models]


async def set_up(
    settings: Settings, url: str, model: str, api_key: str
) -> tuple[Settings, ModelSetup]:
    """Try the model, and save it if it answers. Return the settings as they then are."""
    try:
        given = {"url": url, "model": model or None, "key": api_key or None}
        choice = ModelChoice.model_validate(given)
    except ValidationError as error:
        remedy = f"Name one of {', '.join(PROVIDERS)}, or a server's base URL."
        raise UsageError.from_faults(error, remedy) from None
    path, chat = settings.workspace.dotenv.resolve(), settings.chat
    saved = await asyncio.to_thread(read_dotenv, path)
    exported = {k: v for k, v in settings.variables.items() if saved.get(k, "").strip() != v}
    moves = choice.url != (chat.base_url or OPENAI_URL)
    _refuse_conflicts(settings, exported, moves)
    key = choice.key or (None if moves else chat.api_key)
    usual = next((each.model for each in PROVIDERS.values() if each.url == choice.url), None)
    endpoint = _endpoint(choice.url, key, choice.model or usual)
    stale = _OF_THE_OLD_MODEL if moves or endpoint.model != chat.model else ()
    kept = {name: value for name, value in settings.variables.items() if name not in stale}
    async with aclosing(Models(ChatSettings.model_validate(kept))) as models:
        found = await probe(models, endpoint)
        name = models.name_at(endpoint)
    # With no key saved beside it, the address would be sent the one that the shell exports.
    secret = key.get_secret_value() if key else NO_KEY
    values = {"OPENAI_BASE_URL": choice.url, "OPENAI_API_KEY": secret, "QUOTH_MODEL": name}
    await asyncio.to_thread(_save, path, values, stale)
    workspace = settings.workspace
    changed = await asyncio.to_thread(Settings.load, workspace.home, exported, workspace.name)
    return changed, ModelSetup(model=name, facts=found.facts, worries=found.worries)


def _endpoint(url: str, key: SecretStr | None = None, model: str | None = None) -> Endpoint:
    return Endpoint(url, key, model, "the address", "the API key", "the model")


def _refuse_conflicts(settings: Settings, exported: Mapping[str, str], moves: bool) -> None:
    for name in ("OPENAI_BASE_URL", "QUOTH_MODEL"):
        if name in exported:
            raise UsageError(f"{name} is set in the environment, which wins over .env. Unset it.")
    for role in ROLES if moves else ():
        own = f"QUOTH_{role.upper().replace('-', '_')}"
        if f"{own}_API_KEY" in settings.variables and f"{own}_BASE_URL" not in settings.variables:
            raise UsageError(
                f"{own}_API_KEY would be sent to the new address. Remove it, or set {own}_BASE_URL."
            )


def _save(path: Path, values: Mapping[str, str], stale: Collection[str]) -> None:
    """Every other line stays as the user wrote it. Only the user may read the file."""
    lines = []
    for binding in parse_stream(io.StringIO(read_text(path) if path.exists() else "")):
        name, written = (binding.key or "").upper(), binding.original.string
        if name in stale:
            lines.append(re.sub(r"(?m)^(?=[ \t]*\S)", "# ", written))
        elif name not in values:
            lines.append(written)
    lines += (f"{name}={_quoted(value)}" for name, value in values.items())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.chmod(0o600)
        write_atomically(path, "".join(line.removesuffix("\n") + "\n" for line in lines))
    except OSError as error:
        raise QuothError(f"Cannot write {path}: {error.strerror}. Check the disk.") from error


def _quoted(value: str) -> str:
    return value if re.fullmatch(r"[\w.:/@+-]+", value) else json.dumps(value, ensure_ascii=False)
