"""Sources that were retracted, or gained a notice that may undo what is quoted from them."""

from collections.abc import Iterable
from typing import NamedTuple

from quoth.document.alerts import Alert
from quoth.library.archive import Archive
from quoth.library.snapshots import Snapshots
from quoth.text.markup import safe_url

_RETRACTED = """SELECT DISTINCT url FROM sources WHERE instr(source, '"retracted":true')"""
_NOTICED = "SELECT DISTINCT url, text FROM notices CROSS JOIN sources ON id = notices.source"


class SourceNotice(NamedTuple):
    url: str
    """As a note links to it."""
    label: str
    """The name of its label, and so of the mark on what quotes the source."""
    text: str
    stands: bool


class Notices:
    def __init__(self, archive: Archive):
        self._archive = archive
        self._snapshots = Snapshots(archive)

    def put(self, alerts: Iterable[Alert]) -> None:
        for alert in alerts:
            if alert.kind == "notice" and (source := self._snapshots.latest_id(alert.url)):
                self._archive.change("REPLACE INTO notices VALUES (?, ?)", source, alert.text)

    def on(self, urls: Iterable[str]) -> list[SourceNotice]:
        """Return the notices that these sources have, or have had."""
        wanted = set(map(_linked, urls))
        found = [
            SourceNotice(_linked(url), "retracted", f"Retracted: {Alert.name_of(url)}", True)
            for url in self._archive.column(_RETRACTED)
            if _linked(url) in wanted
        ]
        for url, text in self._archive.rows(_NOTICED):
            if _linked(url) in wanted and (page := self._snapshots.latest(url)):
                alert = Alert(kind="notice", url=url, text=text)
                found.append(
                    SourceNotice(_linked(url), "notice", str(alert), alert.stands_in(page.text))
                )
        return found

    def told(self, urls: Iterable[str]) -> tuple[str, ...]:
        """Return what a reader of quotes from these sources must be told."""
        return tuple(each.text for each in self.on(urls) if each.stands)


def _linked(url: str) -> str:
    return safe_url(url, files=True) or url
