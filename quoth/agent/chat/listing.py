"""What a server will tell about its models before the first call."""

from dataclasses import dataclass
from typing import Any

from quoth.agent.chat.server import ChatServer
from quoth.settings.chat import OPENAI_URL, Endpoint

DEFAULT_MODEL = "gpt-6.1-terra"
_OLLAMA_CONTEXT_TOKENS = 4096


@dataclass(frozen=True)
class ModelListing:
    model: str
    others: tuple[str, ...] = ()
    context_tokens: int | None = None
    local: bool = False
    """Whether the server is of a kind that is slow, costs nothing and takes one call at a time."""


async def look_up(server: ChatServer, endpoint: Endpoint) -> ModelListing:
    if endpoint.url == OPENAI_URL:
        return ModelListing(endpoint.model or DEFAULT_MODEL)
    entries = _by_name(await server.get_optional("/models"), "data", "id")
    only = next(iter(entries)) if len(entries) == 1 else None
    model = endpoint.model or only or DEFAULT_MODEL
    # llama.cpp serves its one model under any name.
    entry = _entry(entries, model) or entries.get(only or "", {})
    others = tuple(name for name in entries if name != model)
    if entry.get("owned_by") == "library":
        return ModelListing(
            model, others, await _ollama_context(server, endpoint, model), local=True
        )
    return ModelListing(model, others, _context(entry), local=entry.get("owned_by") == "llamacpp")


async def _ollama_context(server: ChatServer, endpoint: Endpoint, model: str) -> int:
    """Ollama tells a model's window only while the model is loaded."""
    loaded = await server.get_optional(endpoint.url.removesuffix("/v1") + "/api/ps")
    return _context(_entry(_by_name(loaded, "models", "name"), model)) or _OLLAMA_CONTEXT_TOKENS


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
            | {"context_length": int(tokens)}
            | {"context_window": int(tokens)}
        ) if tokens > 0:
            return tokens
    return None
