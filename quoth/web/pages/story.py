"""A run's journal in the user's words: each question, what was searched and read, and the rest."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from quoth.events import Activity
from quoth.publish.references import site_of
from quoth.records.steps import Step, Usage
from quoth.text.counts import counted
from quoth.web import links
from quoth.web.rendering import clip

_PREPARING = ("plan", "exam")
_PLANNED = re.compile(r"q([0-9]+)(?:-files)?")
_OF_A_ROW = ("find_passages", "quote_cells")
_CLOSING = frozenset(
    {"submit_cells", "quote_cells", "Plan", "Findings", "Verdicts", "NoteDraft", "outcome"}
)
# What these did is told by another step, or is only housekeeping.
_UNTOLD = frozenset(
    {"Assignment", "Brief", "FollowUp", "stop", "derive_plan", "find_notes", "finish", "today"}
    | {"approve_queries", "cite", "record_lesson", "request_research", "write_note"}
)


class Page(NamedTuple):
    title: str
    site: str
    address: str


class Line(NamedTuple):
    text: str
    pages: tuple[Page, ...] = ()
    details: tuple[str, ...] = ()
    is_trouble: bool = False


@dataclass
class Chapter:
    role: str
    heading: str
    steps: list[Step] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    now: str = ""
    """What it is busy with, while the run is going."""

    @property
    def usage(self) -> Usage:
        return sum((step.usage for step in self.steps), Usage())


def story(steps: Sequence[Step], activities: Sequence[Activity] | None = None) -> list[Chapter]:
    """A run that is still going has `activities`, which tell of steps that have not ended yet."""
    teller, chapters = _Teller(steps), dict[tuple[str, str], Chapter]()
    for step in sorted((each for each in steps if each.role != "coordinator"), key=_turn):
        role, key, heading = teller.place(step.role, step.assignment)
        chapter = chapters.setdefault((role, key), Chapter(role, heading))
        chapter.steps.append(step)
        chapter.lines += teller.lines(step, chapter)
    for activity in activities or ():
        role, key, heading = teller.place(activity.role, activity.assignment)
        chapter = chapters.setdefault((role, key), Chapter(role, heading))
        is_over = any(step.name in _CLOSING for step in chapter.steps)
        chapter.now = "" if is_over else _doing(activity, chapter)
    told = (chapter for chapter in chapters.values() if chapter.lines or chapter.now)
    # Notes are drafted while the report is written, and filed after it.
    return sorted(told, key=lambda chapter: chapter.role == "note-taker")


class _Teller:
    def __init__(self, steps: Sequence[Step]):
        assigned = (step for step in steps if step.name == "Assignment")
        self._rows = {it.assignment: it.input for it in steps if it.name in _OF_A_ROW}
        self._assignments = {step.assignment: _fields(step.output) for step in assigned}
        passages = (it for step in steps for it in _listed(_fields(step.output), "passages"))
        sources = (_fields(_fields(passage).get("source")) for passage in passages)
        self._titles = {str(each.get("url")): each.get("title") for each in sources}

    def place(self, role: str, assignment: str) -> tuple[str, str, str]:
        """Return the chapter's role, what tells it from that role's others, and its heading."""
        if (given := self._assignments.get(assignment)) is not None:
            question = _fields(given.get("question")).get("question", "A question")
            return "researcher", assignment, question
        if label := _fields(self._rows.get(assignment)).get("row"):
            return "researcher", assignment, label
        match role:
            case "user" | "editor" | "checker" if assignment in _PREPARING:
                return "user", "", "Planning"
            case "editor" | "checker":
                return "editor", "", "Writing and checking"
            case "note-taker":
                return role, "", "Taking notes"
            case "researcher":
                return role, "", "Reading"
        return role, assignment, _words(assignment or role)

    def lines(self, step: Step, chapter: Chapter) -> Iterator[Line]:
        given, got = _fields(step.input), _fields(step.output)
        if step.name in _UNTOLD or step.name.startswith("submit_"):
            return
        if step.error:
            about = "" if step.kind != "tool" else f"{self._did(step, given)}. It failed: "
            yield Line(about + clip(step.error, 400), is_trouble=True)
        elif step.kind == "handoff" and given:
            yield _handed(step.name, str(given.get("text")), got)
        elif step.kind == "tool":
            shown = {page.address for line in chapter.lines for page in line.pages}
            urls = [url for url in map(str, _listed(got, "urls")) if links.stored(url) not in shown]
            # A page's title is in the journal only if one of its passages came near the question.
            pages = [self._page(url) for url in urls if url in self._titles]
            details = list(_unread(_listed(got, "skipped")))
            if others := len(urls) - len(pages):
                details.insert(
                    0, f"{counted(others, 'page')} with nothing as close to the question"
                )
            if step.name != "read" or pages or details or given.get("find"):
                yield Line(self._did(step, given), tuple(pages), tuple(details))

    def _did(self, step: Step, given: dict[str, Any]) -> str:
        match step.name, given:
            case "search", {"query": query}:
                own = self._assignments.get(step.assignment, {}).get("scope") == "sources"
                catalog = given.get("catalog", "web")
                where = "your sources" if own else "the web" if catalog == "web" else catalog
                return f"Searched {where} for {_quoted(query)}"
            case "read" | "look", {"find": words} if words:
                return f"Looked for {_quoted(words)} in a source"
            case "read" | "look", _:
                return "Read further"
            case "recall", _:
                return "Looked through past research"
            case "read_again", _:
                return "Read the sources again, and looked for new ones"
            case "find_passages" | "quote_cells", {"columns": columns}:
                return f"Looked for {', '.join(map(_quoted, columns))}"
            case "approve", _:
                return "You approved the plan"
        subject = next((each for each in given.values() if isinstance(each, str)), "")
        return f"{_words(step.name)} {_quoted(subject)}" if subject else _words(step.name)

    def _page(self, url: str) -> Page:
        return Page(self._titles[url] or site_of(url), site_of(url), links.stored(url))


def _turn(step: Step) -> float:
    """The plan's questions set out at once, so they are told in the plan's order."""
    number = _PLANNED.fullmatch(step.assignment)
    return 0 if step.assignment in _PREPARING else int(number[1]) if number else math.inf


def _handed(name: str, text: str, message: dict[str, Any]) -> Line:
    match name:
        case "Plan":
            return Line(f"Planned {counted(len(_listed(message, 'questions')), 'question')}")
        case "Findings":
            passages = [_fields(each) for each in _listed(message, "passages")]
            sources = counted(len({each["source"]["id"] for each in passages}), "source")
            kept = f"Kept {counted(len(passages), 'passage')} from {sources}"
            gaps = (f"Found nothing on {_quoted(gap)}." for gap in _listed(message, "gaps"))
            return Line(kept if passages else "Found nothing that answers it", (), tuple(gaps))
        case "Draft":
            return Line(f"Drafted {text}")
        case "Verdicts":
            removed = map(_fields, _listed(message, "removed"))
            why = (f"Took out {_quoted(each['text'])} {each['reason']}" for each in removed)
            return Line(f"Checked them against their sources: {text}", (), tuple(why))
        case "NoteDraft":
            return Line(f"Noted {_quoted(text)}")
    return Line(clip(text[:1].upper() + text[1:], 300))


def _unread(skipped: Sequence[object]) -> Iterator[str]:
    for each in skipped:
        match each:
            case {"url": str(url), "reason": str(reason)}:
                yield f"Could not read {site_of(url)}. {reason}"


def _doing(activity: Activity, chapter: Chapter) -> str:
    tool, _, subject = activity.text.partition(": ")
    is_told = any(_quoted(subject)[:-2] in line.text for line in chapter.lines)
    if tool == "search" and not is_told:
        return f"Searching for {_quoted(subject)}"
    doing = {"researcher": "Reading", "editor": "Writing", "note-taker": "Choosing what to keep"}
    return doing.get(chapter.role, "At work")


def _fields(value: object) -> dict[str, Any]:
    """A plugin may return anything, and `forget` leaves steps with nothing."""
    return value if isinstance(value, dict) else {}


def _listed(fields: dict[str, Any], name: str) -> list[Any]:
    return found if isinstance(found := fields.get(name), list) else []


def _quoted(text: object) -> str:
    return f"“{clip(text, 200)}”"


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()
