"""Settings for memory."""

from pydantic import Field

from quoth.settings.group import Group

EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class MemorySettings(Group):
    embedding_model: str = Field(
        EMBEDDING_MODEL,
        alias="QUOTH_EMBEDDING_MODEL",
        description="The sentence-transformers model for ranking and recall: a name or a folder.",
    )
    fresh_days: float = Field(
        30,
        ge=0,
        alias="QUOTH_FRESH_DAYS",
        description="The most days that a stored page is reused. Its site may allow fewer.",
    )
