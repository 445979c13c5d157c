"""Settings for searching and fetching."""

import re
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator

from quoth.records import Names
from quoth.settings.group import Group

WEB_ENGINES = ("searxng", "brave", "tavily", "duckduckgo", "startpage", "yahoo")
CATALOGS = ("wikipedia", "arxiv", "openalex")
ENGINE_GROUP = "quoth.search_engines"
_HOST_AND_PORT = re.compile(r"(?:[\w.-]+|\[[0-9a-f:.]+\]):\d{1,5}")


class SourceSettings(Group):
    searxng_url: str | None = Field(
        None,
        alias="QUOTH_SEARXNG_URL",
        description="Search this SearXNG, and no other service unless `QUOTH_SEARCH` names it.",
    )
    search: Names = Field(
        (),
        alias="QUOTH_SEARCH",
        description="The only services that receive queries, in the order to try them: "
        f"any of {', '.join(f'`{name}`' for name in WEB_ENGINES + CATALOGS)}, "
        "or an engine that an installed package provides.",
    )
    brave_key: SecretStr | None = Field(
        None,
        alias="BRAVE_API_KEY",
        description="A key for Brave Search, which is then tried first.",
    )
    tavily_key: SecretStr | None = Field(
        None, alias="TAVILY_API_KEY", description="A key for Tavily, which is then tried first."
    )
    openalex_key: SecretStr | None = Field(
        None, alias="OPENALEX_API_KEY", description="A free key that raises OpenAlex's allowance."
    )
    contact: str | None = Field(
        None,
        alias="QUOTH_CONTACT",
        description="Your e-mail address or home page, which only search services and "
        "Wikimedia's sites are told. Wikipedia allows 200 searches a minute with one, "
        "and 10 without.",
    )
    allow_hosts: Names = Field(
        (), alias="QUOTH_ALLOW_HOSTS", description="Private `host:port` pairs that may be fetched."
    )

    @property
    def services(self) -> tuple[str, ...]:
        """Every service that may receive a query, in the order in which they are tried."""
        if self.searxng_url:
            return self.search if "searxng" in self.search else ("searxng", *self.search)
        keyed = (name for name, (_, value) in self._needs().items() if value)
        return self.search or (*keyed, "duckduckgo", "startpage", "yahoo", *CATALOGS)

    def _needs(self) -> dict[str, tuple[str, object]]:
        return {
            "searxng": ("QUOTH_SEARXNG_URL", self.searxng_url),
            "brave": ("BRAVE_API_KEY", self.brave_key),
            "tavily": ("TAVILY_API_KEY", self.tavily_key),
        }

    @field_validator("searxng_url")
    @classmethod
    def _is_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write it as a URL, such as http://localhost:8080")
        return parts._replace(path=parts.path.rstrip("/").removesuffix("/search")).geturl()

    @field_validator("search")
    @classmethod
    def _are_services(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        known: tuple[str, ...] = WEB_ENGINES + CATALOGS
        if any(name.lower() not in known for name in names):
            from importlib.metadata import entry_points

            known += tuple(point.name.lower() for point in entry_points(group=ENGINE_GROUP))
        for name in names:
            if name.lower() not in known:
                raise ValueError(f"{name} is not one of {', '.join(known)}")
        return tuple(dict.fromkeys(name.lower() for name in names))

    @field_validator("allow_hosts")
    @classmethod
    def _are_hosts(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        for host in hosts:
            if not _HOST_AND_PORT.fullmatch(host.lower()):
                raise ValueError(f"write {host} as host:port, such as wiki.internal:443")
        return tuple(host.lower() for host in hosts)

    @field_validator("brave_key", "tavily_key", "openalex_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch(r"[!-~]+", key.get_secret_value()):
            raise ValueError("it holds a space or another character that no key has")
        return key

    @field_validator("contact")
    @classmethod
    def _is_contact(cls, contact: str | None) -> str | None:
        if contact and not re.fullmatch(r"[!-'*-~]+", contact):
            raise ValueError("write one e-mail address or URL, in ASCII and without brackets")
        return contact

    @model_validator(mode="after")
    def _named_services_are_set_up(self) -> Self:
        for name, (variable, value) in self._needs().items():
            if name in self.search and not value:
                raise ValueError(f"QUOTH_SEARCH names {name}, which needs {variable}")
        return self
