"""A note's text, taken apart for showing and editing."""

import re

from quoth.library.notes.page import NotePage
from quoth.library.notes.statements import statements_of

_TITLE_LINE = re.compile(r"\s*#[ \t]+\S.*\n*")


class NoteParts:
    """Joined, `properties`, `heading` and `text` are the whole note."""

    def __init__(self, whole: str):
        self._page = page = NotePage(whole)
        self.properties = page.head
        self.heading = found.group() if (found := _TITLE_LINE.match(page.body)) else ""
        self.text = page.body[len(self.heading) :]

    @property
    def content(self) -> str:
        """What a reader is shown below the title, as Markdown."""
        return self._page.content

    @property
    def details(self) -> dict[str, str]:
        """The user's own properties, as text."""
        return self._page.properties

    @property
    def findings(self) -> list[str]:
        """The confirmed statements that cite a source, as plain text."""
        said = statements_of(self._page.text)
        return [each.text for each in said if each.citations and each.confirmed]
