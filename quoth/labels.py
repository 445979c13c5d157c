"""The fixed words of reports and notes. Each language is one file in `locales/`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_LOCALES = Path(__file__).with_name("locales")


@dataclass(frozen=True)
class Labels:
    """Words in braces are filled in with `str.format`."""

    language: str
    # Headings
    summary: str
    contents: str
    changes: str
    gaps: str
    about: str
    sources: str
    references: str
    quotes: str
    # Verdicts
    supported: str
    unconfirmed: str
    contradicted: str
    unfound: str
    judgement: str
    background: str
    reasoned: str
    advice: str
    example: str
    reasoning: str
    answer_removed: str
    unchecked: str
    verbatim: str
    tally: str
    meaning: str
    removed: str
    show_verdicts: str
    # How the report was made
    written_by: str
    quote_mode: str
    quote_mode_notice: str
    partial: str
    edited: str
    edited_notice: str
    rechecked_notice: str
    searched: str
    skipped: str
    more: str
    changed: str
    added: str
    withdrawn: str
    # Alerts
    unsearched: str
    unavailable: str
    gone: str
    unreadable: str
    notice: str
    addition: str
    # References
    retrieved: str
    published: str
    reused: str
    page: str
    pages: str
    slide: str
    slides: str
    by_ocr: str
    superseded: str
    only_near: str
    retracted: str
    calculation: str
    query: str
    open_source: str
    close: str
    # Tables
    name: str
    not_found: str
    not_read: str
    # Notes
    notes: str
    related: str
    reports: str
    conflict: str
    conflict_above: str
    untagged: str
    # Punctuation
    colon: str


def languages() -> list[str]:
    return sorted(path.stem for path in _LOCALES.glob("*.toml"))


@cache
def labels(language: str) -> Labels:
    """Return the words for a language code such as "zh" or "pt-BR", or else the English ones."""
    code = language.lower().partition("-")[0]
    path = _LOCALES / f"{code if code in languages() else 'en'}.toml"
    return Labels(**tomllib.loads(path.read_text(encoding="utf-8")))
