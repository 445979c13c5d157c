"""Settings for the chat model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, HttpUrl, SecretStr

from quoth.settings.group import Group

OPENAI_URL = "https://api.openai.com/v1"
THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")
ROLES = ("editor", "researcher", "checker", "note-taker")
_URL, _KEY = "OPENAI_BASE_URL", "OPENAI_API_KEY"


def paired(saved: Mapping[str, str], environment: Mapping[str, str]) -> dict[str, str]:
    """Let the environment win over `.env`, but never part a saved server from its saved key.

    Many shells export a key for OpenAI, which another provider must not be sent.
    """
    merged = {**saved, **environment}
    if saved.get(_URL) and saved.get(_KEY):
        if _URL not in environment:
            merged[_KEY] = saved[_KEY]
        elif environment[_URL].rstrip("/") != saved[_URL].rstrip("/"):
            merged[_KEY] = environment.get(_KEY, "")
    return merged


def base_url(url: str) -> str:
    parsed = HttpUrl(url)
    if "api-version=" in (parsed.query or ""):
        raise ValueError(f"for Azure, give https://{parsed.host}/openai/v1 and no api-version")
    if parsed.username or parsed.password or parsed.query:
        raise ValueError("a base URL takes no password or query; give the key its own setting")
    return str(parsed).rstrip("/").removesuffix("/chat/completions")


def _key(key: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", key.get_secret_value()):
        raise ValueError("a key has no spaces, line breaks or letters outside ASCII")
    return key


BaseUrl = Annotated[str, AfterValidator(base_url)]
Key = Annotated[SecretStr, AfterValidator(_key)]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_AnyCase = BeforeValidator(lambda value: str(value).lower())
_Split = BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)

_FOR_A_ROLE = {
    "MODEL": "The {}'s own model, or `none` to have it follow quote mode's rules.",
    "BASE_URL": "The {}'s own server. It is not sent `OPENAI_API_KEY`.",
    "API_KEY": "The key for the {}'s server.",
}


def _variable(role: str, setting: str) -> str:
    return f"QUOTH_{role.upper().replace('-', '_')}_{setting}"


def _for(role: str, setting: str) -> Any:
    return Field(
        None, alias=_variable(role, setting), description=_FOR_A_ROLE[setting].format(role)
    )


@dataclass(frozen=True)
class Endpoint:
    """Where one role's model is, and the names of the settings that say so, for messages."""

    url: str
    key: SecretStr | None
    model: str | None
    """None leaves the choice to what the server offers."""
    url_setting: str = field(compare=False)
    key_setting: str = field(compare=False)
    model_setting: str = field(compare=False)

    @property
    def is_common(self) -> bool:
        """Whether the server is the one for every role that has none of its own."""
        return self.url_setting == _URL

    @property
    def is_on_this_machine(self) -> bool:
        return HttpUrl(self.url).host in THIS_MACHINE


class ChatSettings(Group):
    api_key: Key | None = Field(
        None, alias="OPENAI_API_KEY", description="The key for the chat model's server."
    )
    base_url: BaseUrl | None = Field(
        None, alias="OPENAI_BASE_URL", description="Any OpenAI-compatible server."
    )
    model: str | None = Field(
        None, alias="QUOTH_MODEL", description="The chat model, or `none` for quote mode."
    )
    api: Annotated[Literal["auto", "responses", "chat", "text"], _AnyCase] = Field(
        "auto",
        alias="QUOTH_MODEL_API",
        description="`responses`, `chat`, or `text` for tool calls written as JSON text. "
        "`auto` is Responses on OpenAI and Chat Completions elsewhere, then text if tools fail.",
    )
    context_tokens: int | None = Field(
        None,
        ge=1024,
        alias="QUOTH_CONTEXT_TOKENS",
        description="The model's context window. By default it is learned from the server.",
    )
    timeout: float | None = Field(
        None,
        gt=0,
        allow_inf_nan=False,
        alias="QUOTH_MODEL_TIMEOUT",
        description="Seconds that one whole reply may take: 180, or 900 on a local server.",
    )
    concurrency: int | None = Field(
        None,
        ge=1,
        alias="QUOTH_MODEL_CONCURRENCY",
        description="The most calls to a model at once: 8, or 1 on a local server.",
    )
    price: Annotated[tuple[Dollars, Dollars], _Split] | None = Field(
        None,
        alias="QUOTH_MODEL_PRICE",
        description="Dollars for a million tokens in and out, such as `1,5`, in place of the "
        "listed price. If roles have different models, it is only for those with no listed price.",
    )
    temperature: float | None = Field(
        None, ge=0, le=2, alias="QUOTH_TEMPERATURE", description="Sent only if it is set."
    )
    reasoning_effort: Annotated[str, _AnyCase] | None = Field(
        None,
        alias="QUOTH_REASONING_EFFORT",
        description="How hard a reasoning model thinks, such as `low`. Sent only if it is set.",
    )

    otlp_url: BaseUrl | None = Field(
        None,
        alias="OTEL_EXPORTER_OTLP_ENDPOINT",
        description="An OpenTelemetry collector that takes each run's spans as OTLP over HTTP.",
    )
    otlp_traces_url: BaseUrl | None = Field(
        None,
        alias="OTEL_EXPORTER_OTLP_TRACES_ENDPOINT",
        description="The collector's whole address for spans, if it is not at `/v1/traces`.",
    )
    otlp_headers: SecretStr | None = Field(
        None,
        alias="OTEL_EXPORTER_OTLP_HEADERS",
        description="Headers for the collector, as `name=value,name=value`.",
    )

    researcher_model: str | None = _for("researcher", "MODEL")
    researcher_base_url: BaseUrl | None = _for("researcher", "BASE_URL")
    researcher_api_key: Key | None = _for("researcher", "API_KEY")
    editor_model: str | None = _for("editor", "MODEL")
    editor_base_url: BaseUrl | None = _for("editor", "BASE_URL")
    editor_api_key: Key | None = _for("editor", "API_KEY")
    note_taker_model: str | None = _for("note-taker", "MODEL")
    note_taker_base_url: BaseUrl | None = _for("note-taker", "BASE_URL")
    note_taker_api_key: Key | None = _for("note-taker", "API_KEY")
    checker_model: str | None = _for("checker", "MODEL")
    checker_base_url: BaseUrl | None = _for("checker", "BASE_URL")
    checker_api_key: Key | None = _for("checker", "API_KEY")

    @property
    def traces_url(self) -> str | None:
        return self.otlp_traces_url or (self.otlp_url and f"{self.otlp_url}/v1/traces")

    def endpoint(self, role: str, card_model: str | None = None) -> Endpoint | None:
        """Return where the role's model is, or None if the role works in quote mode."""
        own_url, own_key, own_model = (
            getattr(self, f"{role.replace('-', '_')}_{name}", None)
            for name in ("base_url", "api_key", "model")
        )
        url = own_url or self.base_url
        key = own_key or (None if own_url else self.api_key)
        model = own_model or card_model or (None if own_url else self.model)
        if not (url or key) or "none" in ((self.model or "").lower(), (model or "").lower()):
            return None
        return Endpoint(
            url or OPENAI_URL,
            key,
            model,
            _variable(role, "BASE_URL") if own_url else _URL,
            _variable(role, "API_KEY") if own_url or own_key else _KEY,
            _variable(role, "MODEL") if own_url or own_model or card_model else "QUOTH_MODEL",
        )
