"""The index page: every note, by tag."""

import json
import re
from collections import defaultdict

from quoth.labels import labels
from quoth.library.archive import Archive, decoding
from quoth.library.notes.page import wiki_link
from quoth.text.markup import escape

_WARNING = "<!-- Quoth writes this page again whenever the notes change. -->"
_GENERATED_LINE = re.compile(r"##? .*|- \[\[.*\]\]|" + re.escape(_WARNING) + "|")


def is_generated(text: str) -> bool:
    """Tell whether the page can be written again without losing words of the user's."""
    lines = (line.strip() for line in text.split("\n"))
    return not text.strip() or (_WARNING in text and all(map(_GENERATED_LINE.fullmatch, lines)))


@decoding("note")
def index_page(archive: Archive) -> str:
    words = labels(archive.fact("language") or "en")
    links: dict[str, list[str]] = defaultdict(list)
    for file, title, tags in archive.rows(
        "SELECT file, title, tags FROM notes WHERE NOT deleted ORDER BY title COLLATE NOCASE"
    ):
        link = f"- {wiki_link(file, title)}"
        for tag in json.loads(tags) or [""]:
            links[tag].append(link)
    sections = (
        f"## {escape(tag or words.untagged)}\n\n" + "\n".join(links[tag])
        for tag in sorted(links, key=lambda tag: (not tag, tag))
    )
    return "\n\n".join([f"# {words.notes}", _WARNING, *sections]) + "\n"
