"""Turning what a user typed into a brief, so that a mistake is caught before a run begins."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any, TypedDict, TypeVar, Unpack

from pydantic import ValidationError

from quoth.errors import UsageError
from quoth.files import read_text, uncoloured
from quoth.handoffs import MAX_QUESTIONS, MAX_TOPIC_CHARACTERS, Brief, Depth, Limits
from quoth.text.lists import listed
from quoth.text.markup import one_line

L = TypeVar("L", bound=Limits)

STYLE_NAME = r"^[\w -]{0,200}$"
"""What a remote caller may give as a style: a name, and never a file."""

_MAX_QUESTION_CHARACTERS = 1000
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


class Spending(TypedDict, total=False):
    max_tokens: int | None
    max_cost: float | None
    max_seconds: float | None


class ResearchOptions(Spending, total=False):
    """The options of `quoth research`."""

    sources: str | Path | Iterable[str | Path]
    web: bool
    """Whether to search the web as well as `sources`."""
    my_files: bool
    """Whether to use the private documents and notes in the archive too."""
    plan: str | Path | Sequence[str] | None
    review: bool
    depth: Depth
    language: str | None
    since: date | str | None
    fresh: bool
    formats: Iterable[str]
    style: str | Path | None


def make_brief(topic: str, **options: Unpack[ResearchOptions]) -> Brief:
    from quoth.publish import STYLED, check_formats
    from quoth.text.language import language_code

    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - ResearchOptions.__annotations__.keys():
        raise UsageError(f"There is no option {min(unknown)!r}. docs/python.md lists them.")
    readers: dict[str, Any] = {
        "sources": locate,
        "plan": read_plan,
        "language": language_code,
        "since": read_date,
        "style": read_style,
        "formats": lambda names: check_formats([names] if isinstance(names, str) else names, topic),
    }
    fields = {name: readers[name](v) if name in readers else v for name, v in given.items()}
    fields["questions"] = fields.pop("plan", ())
    if "style" in fields and not {*STYLED} & {*fields.get("formats", ())}:
        fields["formats"] = (*fields.get("formats", ()), STYLED[0])
    fields["web"] = fields.get("web") or not fields.get("sources")
    return _validated(Brief, {**fields, "topic": clean_topic(topic)})


def limits_of(stored: object, **raised: Unpack[Spending]) -> Limits:
    """Return the limits that a run began with, but for those that the user now gives."""
    given = {name: value for name, value in raised.items() if value is not None}
    return _validated(Limits, {**(stored if isinstance(stored, dict) else {}), **given})


def _validated(kind: type[L], fields: dict[str, Any]) -> L:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise UsageError.from_faults(error, "Correct that option.") from None


def clean_topic(topic: str) -> str:
    topic = one_line(uncoloured(topic))
    if not any(letter.isalnum() for letter in topic):
        raise UsageError('The topic is empty. Give one in quotes: quoth "topic"')
    if len(topic) > MAX_TOPIC_CHARACTERS:
        raise UsageError(
            f"The topic is over the limit of {MAX_TOPIC_CHARACTERS:,} characters. "
            "Shorten it, and pass long material with --sources."
        )
    return topic


def clean_instruction(instruction: str) -> str:
    text = one_line(uncoloured(instruction))
    if not any(map(str.isalnum, text)) or len(text) > MAX_TOPIC_CHARACTERS:
        raise UsageError(
            f'Say what should change, such as "shorter", in up to {MAX_TOPIC_CHARACTERS:,} '
            "characters."
        )
    return text


def clean_questions(lines: Iterable[str]) -> tuple[str, ...]:
    """Only a file has comments. Here, "# of days" is a question."""
    return _within_limits(listed(lines, comments=False))


def _within_limits(questions: tuple[str, ...]) -> tuple[str, ...]:
    if not questions:
        raise UsageError("The plan holds no question. Write one on each line.")
    if len(questions) > MAX_QUESTIONS or max(map(len, questions)) > _MAX_QUESTION_CHARACTERS:
        raise UsageError(
            f"A plan is limited to {MAX_QUESTIONS} questions of {_MAX_QUESTION_CHARACTERS:,} "
            "characters each. Shorten it, or split it into several runs."
        )
    return questions


def read_plan(plan: str | Path | Sequence[str]) -> tuple[str, ...]:
    """Return the questions of a plan that is given as a file, or as the questions themselves."""
    if isinstance(plan, str | Path):
        return _within_limits(listed(read_text(Path(plan)).splitlines()))
    return clean_questions(plan)


def locate(sources: str | Path | Iterable[str | Path]) -> tuple[str, ...]:
    """Return URLs as they are and paths as absolute ones, which a resumed run can still find."""
    named = [sources] if isinstance(sources, str | Path) else sources
    return tuple(dict.fromkeys(_locate(str(each)) for each in named))


def read_date(since: date | str) -> date:
    """Read a day, or the first day of a month or a year."""
    if isinstance(since, date):
        return since
    found = re.fullmatch(r"(\d{4})(?:[-/.](\d\d?))?(?:[-/.](\d\d?))?", since.strip())
    try:
        return date(*(int(part or 1) for part in (found.groups() if found else ())))
    except (TypeError, ValueError):
        raise UsageError(f"{since!r} is not a date. Write 2025, 2025-06 or 2025-06-30.") from None


def read_style(style: str | Path) -> str:
    """Return a citation style's name, or the absolute path of the user's own style."""
    from quoth.publish.citation_styles import find_style

    path = find_style(name := str(style))
    return str(path) if name.lower().endswith(".csl") else name


def _locate(name: str) -> str:
    if _URL.match(name.strip()):
        return name.strip()
    path = Path(name).expanduser()
    if not name.strip() or not path.exists():
        raise UsageError(
            f"There is no file or folder {name!r}. Check the path, or begin a URL with https://."
        )
    return str(path.resolve())
