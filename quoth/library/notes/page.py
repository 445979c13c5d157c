"""A note's text, as Obsidian reads it: front matter, a title, tags and `[[links]]`.

Notes are changed by splicing their text, never by writing it out again, so that whatever the
user wrote stays as they wrote it.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable
from datetime import date
from functools import cached_property
from itertools import chain, islice
from pathlib import PurePosixPath

from quoth.text.markup import escape, one_line

MAX_TITLE_CHARACTERS = 200
_MAX_TAG_CHARACTERS = 60
_MAX_FRONT_MATTER_CHARACTERS = 10_000
_MAX_VALUES = 500

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_HEADING = re.compile(r"^ {0,3}#[^\S\n]+(\S.*)", re.MULTILINE)
_FENCED = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", re.MULTILINE | re.DOTALL)
_ESCAPED_OR_CODE = re.compile(r"\\([!-/:-@\[-`{-~])|(?<!`)(`{1,3})(?!`)(.{1,2000}?)(?<!`)\2(?!`)")
# Accents that are stored apart, and the vowel signs of Indic scripts and Thai, are not `\w`.
_TAG = re.compile(r"(?<!\S)#([\w/\u0300-\u036f\u0900-\u0e4e-]+)")
_LINK = re.compile(r"\[\[(?!#)([^\[\]|\n]++)(?:\|([^\[\]\n]*))?\]\]")
# As in [[Note#Heading]] and [[Note#^block]], but not [[C# tips]] or [[Issue #12]].
_ANCHOR = re.compile(r"(?<=\S)#[\w^].*")
_FIELD = re.compile(r"^(\w[^:\n]*):(.*\n(?:(?:[ \t]|- ).*\n)*)", re.MULTILINE)
_HASH_OF_A_TAG = re.compile(r"(?<=[\s,\[])#(?=[^\s#])")
_NOT_PROPERTIES = ("id", "title", "tags", "aliases", "created", "cssclasses", "quoth-revision")
_REVISION = "quoth-revision"


class NotePage:
    def __init__(self, text: str):
        self.text = text
        found = _FRONT_MATTER.match(text)
        self.head = found.group() if found else ""
        self.body = text[len(self.head) :]
        self._front_matter = found.group(1) if found else ""

    @classmethod
    def new(cls, note_id: str, title: str, created: date, body: str = "") -> "NotePage":
        fields = {"id": note_id, "aliases": [title], "tags": [], "created": created, _REVISION: 0}
        front_matter = "".join(_field(name, value) for name, value in fields.items())
        return cls(f"---\n{front_matter}---\n\n{body}").with_title(title)

    @property
    def id(self) -> str | None:
        return next((v for v in self._values("id") if re.fullmatch(r"[\w-]{1,64}", v)), None)

    @property
    def revision(self) -> int:
        """The revision that Quoth last wrote to this text. It shows a save from a stale editor."""
        return next((int(v) for v in self._values(_REVISION) if re.fullmatch("[0-9]{1,9}", v)), 0)

    @property
    def title(self) -> str | None:
        heading = self._heading()
        titles = [*self._values("title"), plain(heading.group(1)) if heading else ""]
        return next(filter(None, map(tidy_title, titles)), None)

    @property
    def aliases(self) -> list[str]:
        return self._values("aliases")

    @property
    def tags(self) -> list[str]:
        inline = [tag for tag in _TAG.findall(self._prose) if not tag.isdigit()]
        return tidy_tags([*self._listed_tags(), *inline])

    @property
    def links(self) -> list[str]:
        found = _LINK.findall(f"{self._front_matter}\n{self._prose}")
        return list(dict.fromkeys(link_key(target) for target, _ in found))

    @property
    def properties(self) -> dict[str, str]:
        """The user's own fields, as text."""
        own = (name for name in self._fields if name not in _NOT_PROPERTIES)
        return {name: text for name in own if (text := ", ".join(self._values(name)))}

    @property
    def content(self) -> str:
        """All but the title and the fields. Broken front matter counts, so that none is lost."""
        heading = self._heading()
        body = self.body
        if heading and tidy_title(plain(heading.group(1))) == self.title:
            body = body[: heading.start()] + body[heading.end() :]
        return body if self._fields else f"{self._front_matter}\n{body}"

    def with_revision(self, number: int) -> "NotePage":
        return self._with_field(_REVISION, number)

    def with_tags(self, tags: Iterable[str]) -> "NotePage":
        listed = self._listed_tags()
        new = [tag for tag in tidy_tags(tags) if tag not in self.tags]
        return self._with_field("tags", [*listed, *new]) if new else self

    def with_title(self, title: str) -> "NotePage":
        if title == self.title:
            return self
        if self._values("title"):
            return self._with_field("title", title)
        line, heading = f"# {escape(title)}", self._heading()
        if heading:
            return self.with_body(self.body[: heading.start()] + line + self.body[heading.end() :])
        return self.with_body(f"\n{line}\n\n{self.body.lstrip()}")

    def retitled(self, old: str, new: str, dropped_tags: Collection[str]) -> "NotePage":
        """Replace a title wherever it still stands, as the title or as an alias."""
        page = self.with_title(new) if self.title == old else self
        if old in self.aliases:
            page = page._with_field("aliases", [new if it == old else it for it in self.aliases])
        tags = [tag for tag in self._listed_tags() if tag not in dropped_tags]
        return page if tags == self._listed_tags() else page._with_field("tags", tags)

    def relinked(self, keys: Collection[str], file: str, old: str, new: str) -> "NotePage":
        """Of the links with one of `keys`, send those that bear the `old` title to `file`."""
        prose = self.head + _ESCAPED_OR_CODE.sub(lambda it: " " * len(it[0]), self._unfenced)
        text = self.text
        for link in reversed(list(_LINK.finditer(prose))):
            target, shown = text[slice(*link.span(1))], text[slice(*link.span(2))]
            is_titled = name_key(shown or _ANCHOR.sub("", target)) in map(
                name_key, (old, _label(old))
            )
            if link_key(target) in keys and (is_titled or link_key(target) == name_key(old)):
                # In a table, the bar is escaped.
                after = "".join(_ANCHOR.findall(target.rstrip("\\"))) + "\\" * _is_in_row(
                    text, link.start()
                )
                label = _label(new) if is_titled else shown
                place = PurePosixPath(file).with_suffix("")
                text = f"{text[: link.start()]}[[{place}{after}|{label}]]{text[link.end() :]}"
        return NotePage(text)

    def with_body(self, body: str) -> "NotePage":
        return NotePage(f"{self.head}{body}".strip("\n") + "\n")

    def with_link(self, label: str, link: str) -> "NotePage":
        """Add a link to the line that `label` opens, unless the note has it already."""
        if set(NotePage(link).links) <= set(self.links):
            return self
        opening = f"**{label}** "
        line = re.search(rf"^{re.escape(opening)}.*", self.body, re.MULTILINE)
        if line is None:
            return self.with_body(f"{self.body.rstrip()}\n\n{opening}{link}")
        return self.with_body(f"{self.body[: line.end()]} · {link}{self.body[line.end() :]}")

    @cached_property
    def _fields(self) -> dict[str, object]:
        if not 0 < len(self._front_matter) <= _MAX_FRONT_MATTER_CHARACTERS:
            return {}
        # To YAML, the hash of `#home` would begin a comment.
        text = _FIELD.sub(
            lambda it: _HASH_OF_A_TAG.sub("", it[0]) if it[1].lower() == "tags" else it[0],
            self._front_matter,
        )
        fields = _read_fields(text)
        if not fields and not _FIELD.sub("", text).strip():
            # A field that is not YAML is taken as it is written, and spoils no other.
            for field in _FIELD.finditer(text):
                fields |= _read_fields(field[0]) or {field[1].lower(): field[2]}
        return fields

    @cached_property
    def _unfenced(self) -> str:
        """The body with its code blocks blanked, so that offsets still hold."""
        return _FENCED.sub(lambda block: " " * len(block.group()), self.body)

    @property
    def _prose(self) -> str:
        return _ESCAPED_OR_CODE.sub("_", self._unfenced)

    def _heading(self) -> re.Match[str] | None:
        return _HEADING.search(self._unfenced)

    def _values(self, name: str) -> list[str]:
        return list(filter(None, map(str.strip, _texts(self._fields.get(name)))))

    def _listed_tags(self) -> list[str]:
        tags = self._values("tags")
        is_list = isinstance(self._fields.get("tags"), list)
        return tags if is_list else re.findall(r"[^\s,;，\[\]]+", " ".join(tags))

    def _with_field(self, name: str, value: object) -> "NotePage":
        """Replace a field that is there. Front matter that we cannot read is left alone."""
        if name not in self._fields:
            return self
        old = re.compile(rf"^{name}:.*\n(?:(?:[ \t]|- ).*\n)*", re.MULTILINE | re.IGNORECASE)
        return NotePage(old.sub(lambda _: _field(name, value), self.head, count=1) + self.body)


def plain(markdown: str) -> str:
    """Undo `escape`."""
    return _ESCAPED_OR_CODE.sub(lambda mark: mark.group(1) or mark.group(3), markdown)


def tidy_title(title: str) -> str:
    return one_line(title)[:MAX_TITLE_CHARACTERS].strip()


def tidy_tags(tags: Iterable[str]) -> list[str]:
    """Return tags as Obsidian allows them, in lower case, each once."""
    tidied = (
        "/".join(filter(None, ("-".join(_tag_words(level)) for level in tag.split("/"))))
        for tag in tags
    )
    return list(dict.fromkeys(tag[:_MAX_TAG_CHARACTERS] for tag in tidied if tag))


def name_key(name: str) -> str:
    """Return the form in which titles, file names and the targets of links are compared."""
    folded = unicodedata.normalize("NFKC", one_line(name)).casefold()
    return folded.rstrip("\\").removesuffix(".md")


def link_key(target: str) -> str:
    return name_key(_ANCHOR.sub("", target))


def wiki_link(file: str, title: str) -> str:
    shown, target = _label(title), PurePosixPath(file).with_suffix("")
    return f"[[{target}|{shown}]]" if shown else f"[[{target}]]"


def _label(title: str) -> str:
    """Nothing can be escaped inside a link, so what Markdown would act on is left out."""
    return one_line(re.sub(r"[\[\]|<>`*\\]|(?<!\w)#|://", " ", title))


def _is_in_row(text: str, at: int) -> bool:
    return text.startswith("|", text.rfind("\n", 0, at) + 1)


def _read_fields(text: str) -> dict[str, object]:
    import yaml

    try:
        # The base loader builds only strings, lists and maps, so `no` and `007` stay text.
        fields = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError, UnicodeError):
        return {}
    return {k.lower(): v for k, v in fields.items()} if isinstance(fields, dict) else {}


def _texts(value: object) -> list[str]:
    """To YAML, a bare `[[link]]` is a list in a list. Its aliases can make deeper ones endless."""
    values = [value]
    for _ in range(3):
        inner = (it if isinstance(it, list) else [it] for it in values)
        values = list(islice(chain.from_iterable(inner), _MAX_VALUES))
    return [each for each in values if isinstance(each, str)]


def _tag_words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKC", text).lower()
    kept = (c if c == "_" or unicodedata.category(c)[0] in "LMN" else " " for c in letters)
    return "".join(kept).split()


def _field(name: str, value: object) -> str:
    import yaml

    style = None if isinstance(value, list) else False
    return yaml.safe_dump({name: value}, allow_unicode=True, default_flow_style=style, width=9999)
