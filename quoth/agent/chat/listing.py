"""What a server will tell about its models before the first call."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from quoth.agent.chat.server import ChatServer
from quoth.settings.chat import OPENAI_URL, Endpoint
from quoth.settings.providers import PROVIDERS

DEFAULT_MODEL = PROVIDERS["openai"].model
_UNLOADED_CONTEXT_TOKENS = 4096
"""What Ollama and LM Studio give a model unless they are told otherwise."""
_API_PATHS = ("/v1", "/api/v1", "/openai/v1")


@dataclass(frozen=True)
class ModelListing:
    model: str
    others: tuple[str, ...] = ()
    context_tokens: int | None = None
    local: bool = False
    """Whether the server is of a kind that is slow, costs nothing and takes one call at a time."""
    free: bool = False
    """Whether it is a fast server that runs the model on this machine."""


async def look_up(server: ChatServer, endpoint: Endpoint) -> ModelListing:
    if endpoint.url == OPENAI_URL:
        return ModelListing(endpoint.model or DEFAULT_MODEL)
    entries = await chat_models(server, endpoint.url)
    only = next(iter(entries)) if len(entries) == 1 else None
    model = endpoint.model or only or DEFAULT_MODEL
    # llama.cpp serves its one model under any name.
    entry = _entry(entries, model) or entries.get(only or "", {})
    others = tuple(name for name in entries if name != model)
    root, owner = endpoint.url.removesuffix("/v1"), entry.get("owned_by")
    if owner == "organization_owner":  # LM Studio
        loaded = _by_name(await server.get_optional(f"{root}/api/v0/models"), "data", "id")
    elif owner and not _context(entry) and await _runs_in_ollama(server, root, model, owner):
        loaded = _by_name(await server.get_optional(f"{root}/api/ps"), "models", "name")
    else:
        free = owner == "vllm" and endpoint.is_on_this_machine
        return ModelListing(model, others, _context(entry), owner == "llamacpp", free)
    # Both tell a model's window only while the model is loaded.
    window = _context(_entry(loaded, model)) or _UNLOADED_CONTEXT_TOKENS
    return ModelListing(model, others, window, local=True)


async def chat_models(server: ChatServer, url: str) -> dict[str, dict[str, Any]]:
    entries = _by_name(await server.get_optional(f"{url}/models"), "data", "id")
    return {name: entry for name, entry in entries.items() if "embed" not in name.lower()}


async def likelier_url(server: ChatServer, url: str) -> str | None:
    """Return the address at which the same server lists its models, if `url` stops short of it."""
    if not await chat_models(server, url):
        for path in _API_PATHS:
            if await chat_models(server, url + path):
                return url + path
    return None


async def _runs_in_ollama(server: ChatServer, root: str, model: str, owner: object) -> bool:
    """Ollama gives any namespace as the owner, so only its own API tells that it is Ollama."""
    if model.endswith("cloud") or urlsplit(root).hostname == "ollama.com":
        return False
    if owner == "library":
        return True
    answer = await server.get_optional(f"{root}/api/version")
    return isinstance(answer, dict) and "version" in answer


def _by_name(answer: Any, under: str, name: str) -> dict[str, dict[str, Any]]:
    entries = answer.get(under) if isinstance(answer, dict) else None
    if not isinstance(entries, list):
        return {}
    return {str(each[name]): each for each in entries if isinstance(each, dict) and name in each}


def _entry(entries: dict[str, dict[str, Any]], model: str) -> dict[str, Any]:
    return entries.get(model) or entries.get(f"{model}:latest") or {}


def _context(entry: dict[str, Any]) -> int | None:
    match entry:
        case (
            {"meta": {"n_ctx": int(tokens)}}
            | {"max_model_len": int(tokens)}
            | {"loaded_context_length": int(tokens)}
            | {"context_length": int(tokens)}
            | {"context_window": int(tokens)}
        ) if tokens > 0:
            return tokens
    return None
