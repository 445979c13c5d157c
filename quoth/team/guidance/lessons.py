"""What went badly in past runs, kept as a short list that the user can edit.

A lesson is composed by code from host names and from the plan's searches, which were written
before any page was read. So no page can put its own words into one.
"""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from urllib.parse import urlsplit

from filelock import FileLock

from quoth.files import read_text, write_atomically
from quoth.handoffs import Question
from quoth.records.documents import Skipped
from quoth.retrieval.queries import short_query
from quoth.sources.errors import IN_PART
from quoth.sources.fetch.fetcher import AVOIDED
from quoth.text.lists import LIST_MARK
from quoth.text.markup import one_line
from quoth.text.terms import terms
from quoth.workspace import Workspace

MAX_LESSONS = 50
_MAX_CHARACTERS = 300
_SHOWN = 3
_SIMILAR = 0.4
_UNREADABLE_PAGES = 2
_HEAD = "# Lessons\n\nRuns on similar topics are told these. Edit or delete them freely.\n"
_RECORDED = re.compile(r"- \d{4}-\d\d-\d\d \((?P<topic>[^()]*)\) (?P<lesson>.+)")
_HOST = re.compile(r"[a-z0-9.-]{1,60}")
_FAILED = "These searches found no answer:"


def lessons_for(workspace: Workspace, topic: str) -> list[str]:
    """Return the newest lessons from similar topics, and any that the user added."""
    recorded, own = [], []
    for line in _lines(workspace):
        if found := _RECORDED.fullmatch(line):
            recorded += [found["lesson"]] if _is_similar(topic, found["topic"]) else []
        elif mark := LIST_MARK.match(line):
            own.append(line[mark.end() :])
    return [lesson[:_MAX_CHARACTERS] for lesson in own[-_SHOWN:] + recorded[-_SHOWN:]]


def draw_lessons(
    answered: Sequence[Question],
    unanswered: Sequence[Question],
    skipped: Sequence[Skipped],
    known: Sequence[str],
) -> list[str]:
    """Return what a run teaches. One that went well teaches only where another had failed."""
    unread = (each for each in skipped if not each.reason.startswith((AVOIDED, IN_PART)))
    hosts = Counter(urlsplit(each.url).hostname or "" for each in unread)
    lessons = [
        f"Pages on {host} could not be read. Look for other sites."
        for host, count in hosts.most_common(_SHOWN)
        if count >= _UNREADABLE_PAGES and _HOST.fullmatch(host)
    ]
    if unanswered:
        lessons.append(f"{_FAILED} {_searches(unanswered)}")
    if answered and any(lesson.startswith(_FAILED) for lesson in known):
        lessons.append(f"These searches worked: {_searches(answered)}")
    return [lesson[:_MAX_CHARACTERS] for lesson in lessons]


def record_lessons(workspace: Workspace, topic: str, lessons: Sequence[str], day: date) -> None:
    """Add lessons that are new. Only recorded lines make way for them, never the user's own."""
    subject = one_line(re.sub("[()]", " ", short_query(topic)))[:100]
    workspace.state.mkdir(parents=True, exist_ok=True)
    with FileLock(workspace.state / "lessons.lock"):
        known = {line.partition(" (")[2] for line in _lines(workspace)}
        new = [
            f"- {day} ({subject}) {each}" for each in lessons if f"{subject}) {each}" not in known
        ]
        lines = (_lines(workspace) or _HEAD.split("\n")) + new
        oldest = set(list(filter(_RECORDED.fullmatch, lines))[:-MAX_LESSONS])
        kept = (line for line in lines if line not in oldest)
        write_atomically(workspace.lessons, "\n".join(kept) + "\n")


def _lines(workspace: Workspace) -> list[str]:
    text = read_text(workspace.lessons) if workspace.lessons.exists() else ""
    return [line.rstrip() for line in text.splitlines()]


def _is_similar(topic: str, other: str) -> bool:
    ours, theirs = set(terms(topic)), set(terms(other))
    return len(ours & theirs) > _SIMILAR * min(len(ours), len(theirs))


def _searches(questions: Sequence[Question]) -> str:
    return "; ".join(one_line(query) for question in questions for query in question.queries)
