"""The user's standing preferences: free text for the roles, with sites and length read by code."""

import re
import unicodedata
from pathlib import Path

from quoth.errors import UsageError
from quoth.files import read_text
from quoth.records import Record
from quoth.team.guidance.sites import sites
from quoth.text.markup import one_line

MAX_CHARACTERS = 4000
_MIN_WORDS, _MAX_WORDS = 100, 10_000

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_LENGTH = re.compile(r"(?<![\d.,])(\d{1,2}[,. ]\d{3}|\d{3,5})[ -]?(?:words?\b|字|词)")
_CLAUSE_END = re.compile(r"[.,](?!\d)|[;\n。]|\b(?:and|with)\b")
_A_PART = re.compile(r"sentence|paragraph|summary|section|quot(?:e|ation)|摘要|段|句")


class Preferences(Record):
    text: str = ""
    avoid: tuple[str, ...] = ()
    prefer: tuple[str, ...] = ()
    words: int | None = None


def read_preferences(path: Path) -> Preferences:
    if not path.exists():
        return Preferences()
    lines = map(one_line, _COMMENT.sub("", read_text(path)).splitlines())
    text = "\n".join(filter(None, lines))
    if len(text) > MAX_CHARACTERS:
        raise UsageError(
            f"{path} is over the limit of {MAX_CHARACTERS:,} characters, and every prompt "
            "carries it. Shorten it."
        )
    plain = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    avoid, prefer = sites(plain, "avoid"), sites(plain, "prefer")
    return Preferences(text=text, avoid=avoid, prefer=prefer, words=_words(plain))


def _words(text: str) -> int | None:
    """Return the length wanted for a whole report. One for its summary or sentences is not that."""
    clauses = (clause for clause in _CLAUSE_END.split(text) if not _A_PART.search(clause))
    length = next(filter(None, map(_LENGTH.search, clauses)), None)
    return min(max(int(re.sub(r"\D", "", length[1])), _MIN_WORDS), _MAX_WORDS) if length else None
