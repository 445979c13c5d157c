"""What a reader must be told first, once a report's sources have been read again."""

from collections.abc import Iterable
from typing import Literal, Self
from urllib.parse import unquote

from quoth.labels import Labels, labels
from quoth.records import Record
from quoth.records.documents import Skipped
from quoth.text.markup import one_line

_TELLING_CHARACTERS = 60


class Alert(Record):
    kind: Literal["unsearched", "unavailable", "gone", "unreadable", "notice", "addition"]
    """Each is also the name of its label. A notice is new text that may undo what was cited.
    An addition is other new text near it, which is no cause for alarm."""
    url: str = ""
    text: str
    """The source's new text, or else the reason."""

    @classmethod
    def of(cls, skipped: Skipped, url: str) -> Self:
        kind = "unreadable" if skipped.state == "unusable" else skipped.state
        return cls.model_validate({"kind": kind, "url": url, "text": skipped.reason})

    @classmethod
    def of_gone(cls, url: str) -> Self:
        return cls(kind="gone", url=url, text="It is no longer there.")

    @property
    def is_unchecked(self) -> bool:
        return self.kind not in ("notice", "addition")

    @staticmethod
    def name_of(url: str) -> str:
        """A file goes by its name, since a report may be passed on."""
        return unquote(url.rpartition("/")[2]) if url.startswith("file:") else url

    @property
    def detail(self) -> str:
        name = self.name_of(self.url)
        text = self.text if self.is_unchecked else f"“{self.text}”"
        return f"{name} — {text}" if name else text

    def stands_in(self, text: str) -> bool:
        """Whether it is a notice that the source's present text still has."""
        return self.kind == "notice" and self.text[:_TELLING_CHARACTERS] in one_line(text)

    def label(self, words: Labels) -> str:
        return str(getattr(words, self.kind))

    def __str__(self) -> str:
        label = self.label(labels("en"))
        return f"{label[0].upper()}{label[1:]}: {self.detail}"


def alarms(alerts: Iterable[Alert]) -> set[tuple[str, str, str]]:
    """Return what tells one state of affairs from another. A reason's wording does not."""
    alarming = (each for each in alerts if each.kind != "addition")
    return {(each.kind, each.url, "" if each.is_unchecked else each.text) for each in alarming}
