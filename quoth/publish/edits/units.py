"""Markdown as a row of sentences, rows and footnotes, which join up to the very same text."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice, takewhile

from quoth.publish.references import DOT
from quoth.text.sentences import sentence_spans
from quoth.text.terms import words

CITATION = re.compile(r"(?<!`)(`++).{1,500}?(?<!`)\1(?!`)|\[\^(?P<number>\d{1,6})\]")
"""Also matches code, in which nothing is a citation."""

LISTED = re.compile(r"^\((?P<number>\d{1,6})\)(?= “)")
"""Opens a quote in the list at the report's end, with the number of its footnote."""

_MARK = r" \*\([^()\n]+\)\*"
_CLOSING = re.compile(
    rf"(?:(?<!\d\])(?:\[\^[^\[\]\s]{{1,100}}\])++(?:{_MARK})?+|{_MARK})[~*]*+(?=[\s\w]|$)|(?<=[:：]\*\*)(?=\s)"
)
_DEFINITION = r"\[\^(?P<label>[^\[\]\s]+)\]:"
_LINE = re.compile(
    rf"""^(?:[^\S\n]|>)*+(?P<item>(?:(?:[-*+]|\d{{1,9}}[.)])[ \t]+)*+)
    (?: (?P<whole>
          (?P<fence>`{{3,}}+(?=[^`\n]*$)|~{{3,}}+)(?s:.*?)(?:\n[ \t>]*(?P=fence)[`~]*(?=\s*$)|\Z)
        | {_DEFINITION}.*(?:\n(?![^\S\n]*(?:$|\[\^|<!--|\#)).*)*
        | (?:\#{{1,6}}[ ]|\||<!--|(?<=-[ ])\(\d{{1,6}}\)[ ]“).*)
      | (?P<prose>\S.*))""",
    re.MULTILINE | re.VERBOSE,
)
_MOST_PIECES = 60


@dataclass(frozen=True)
class TextUnit:
    lead: str
    """The space, and the marks of lists and quotations, that stand before it."""
    text: str
    opens: bool
    """Whether it begins a paragraph, an item or the like."""

    @cached_property
    def label(self) -> str | None:
        """Which footnote it defines, if any."""
        found = re.match(_DEFINITION, self.text)
        return found["label"] if found else None

    @cached_property
    def cites(self) -> frozenset[str]:
        found = () if self.is_code else CITATION.finditer(self.text)
        return frozenset(each["number"] for each in found) - {None, self.label}

    @cached_property
    def content(self) -> str:
        """Its text, however an editor has wrapped it."""
        return self.text if self.is_code else re.sub(r"\n[ \t>]*|\s", "", self.text)

    @cached_property
    def key(self) -> str:
        """What it is known by, whatever it cites."""
        if self.is_listed:
            return self.content.partition(")")[2]
        return f"[^{self.label}]:" if self.label else _uncited(self.content)

    @cached_property
    def words(self) -> list[str]:
        return words(re.sub(_MARK, "", _uncited(self.text)))

    @property
    def is_code(self) -> bool:
        return self.text.startswith(("```", "~~~"))

    @property
    def is_listed(self) -> bool:
        return self.lead.endswith("- ") and bool(LISTED.match(self.text))

    @property
    def is_reference(self) -> bool:
        """Whether it is a footnote or a listed quote, whose words are not the report's own."""
        return bool(self.label) or self.is_listed

    @property
    def is_heading(self) -> bool:
        return self.text.startswith("#")

    @property
    def introduces(self) -> bool:
        return self.is_heading or self.text.endswith((":**", "：**"))

    @property
    def is_notice(self) -> bool:
        """Whether it tells of the report, as a warning or an entry in the list of changes does."""
        is_aside = ">" in self.lead and self.text.startswith("**") and not self.cites
        return is_aside or (self.text.startswith("**") and "~~" in self.text)

    @property
    def lists_facts(self) -> bool:
        """Whether it is a byline or the like, whose parts do not depend on each other."""
        return DOT in self.text and not (self.cites or self.is_code or self.is_listed)

    def in_place_of(self, missing: "TextUnit") -> "TextUnit":
        """Return it as it must begin when the unit before it is left out."""
        if not missing.opens:
            return self
        if not self.opens:
            return replace(self, lead=missing.lead, opens=True)
        gap, marks = self.lead.rsplit("\n", 1)
        wider = max(gap, missing.lead.rsplit("\n", 1)[0], key=lambda it: it.count("\n"))
        return replace(self, lead=f"{wider}\n{marks}")


def own_units(text: str) -> list[TextUnit]:
    """Cut a text that Quoth wrote."""
    return [unit for line in _lines(text) for unit in ([line] if line.is_notice else _cut(line))]


def edited_units(text: str, known: Container[str]) -> list[TextUnit]:
    """Cut a text that may have been wrapped or added to, so as to give the `known` keys again."""
    pieces = [piece for line in _lines(text) for piece in _cut(line)]
    units, at = [], 0
    while at < len(pieces):
        following = takewhile(lambda it: not it.opens, pieces[at + 1 : at + _MOST_PIECES])
        keys = accumulate(it.key for it in (pieces[at], *following))
        count = max((count for count, key in enumerate(keys, 1) if key in known), default=1)
        rest = "".join(it.lead + it.text for it in pieces[at + 1 : at + count])
        units.append(replace(pieces[at], text=pieces[at].text + rest))
        at += count
    return units


def joined(units: Iterable[TextUnit]) -> str:
    return "".join(unit.lead + unit.text for unit in units).removeprefix("\n\n")


def likeness(one: TextUnit, other: TextUnit) -> float:
    first, second = set(one.words), set(other.words)
    return 2 * len(first & second) / max(1, len(first) + len(second))


def _lines(text: str) -> Iterator[TextUnit]:
    """What follows the last line is left out."""
    text, end, is_closed = f"\n\n{text}", 0, True
    for line in _LINE.finditer(text):
        start = line.end("item")
        lead, own = text[end:start], text[start : line.end()].rstrip()
        is_quoted = ">" in lead and ">" not in text[text.rfind("\n", 0, end) + 1 : end][:4]
        opens = is_closed or is_quoted or lead.count("\n") > 1 or line["item"] or line["whole"]
        yield TextUnit(lead, own, bool(opens))
        end, is_closed = start + len(own), bool(line["whole"])


def _cut(line: TextUnit) -> Iterator[TextUnit]:
    is_whole = line.is_reference or line.lists_facts or line.is_code
    if is_whole or line.text.startswith(("#", "|", "<!--")):
        yield line
        return
    start = 0
    for end in _ends(line.text):
        piece = line.text[start:end]
        if own := piece.strip():
            space = piece[: len(piece) - len(piece.lstrip())]
            yield TextUnit(space, own, opens=False) if start else replace(line, text=own)
            start += len(space) + len(own)


def _ends(text: str) -> Iterator[int]:
    """A sentence ends after its citations and its mark, if it has them."""
    start = 0
    for first, last in (*(it.span() for it in _CLOSING.finditer(text)), (len(text), len(text))):
        spans = sentence_spans(text[start:first])
        yield from (start + end for _, end in islice(spans, max(0, len(spans) - 1)))
        yield (start := last)


def _uncited(text: str) -> str:
    return CITATION.sub(lambda found: "" if found["number"] else found.group(), text)
