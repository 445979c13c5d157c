"""The chat models that set-up offers, and what a user may choose."""

from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from quoth.records import Record
from quoth.settings.chat import OPENAI_URL, Key, base_url


class Provider(NamedTuple):
    title: str
    url: str
    model: str


PROVIDERS = {
    "openai": Provider("OpenAI", OPENAI_URL, "gpt-6.1-terra"),
    "anthropic": Provider("Anthropic", "https://api.anthropic.com/v1", "claude-sonnet-5-6"),
    "gemini": Provider(
        "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "gemini-3.6-flash"
    ),
    "deepseek": Provider("DeepSeek", "https://api.deepseek.com", "deepseek-v4-flash"),
    "openrouter": Provider("OpenRouter", "https://openrouter.ai/api/v1", "openai/gpt-6.1-terra"),
}
LOCAL_SERVERS = {
    "Ollama": "http://localhost:11434/v1",
    "LM Studio": "http://localhost:1234/v1",
    "llama.cpp": "http://localhost:8080/v1",
}


class ModelChoice(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    url: Annotated[str, Field(pattern=r"^https?://"), AfterValidator(base_url)]
    model: str | None = Field(None, pattern=r"^[ -~]{1,200}$")
    key: Key | None = None
    """If it is left out, a saved key is used, but only for the address that it was saved with."""


class ModelSetup(Record):
    model: str
    facts: tuple[str, ...]
    worries: tuple[str, ...]
