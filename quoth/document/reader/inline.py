"""One paragraph, heading or cell as plain text, with its styles and citations kept beside it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from quoth.document.sentence import Span, Standing
from quoth.labels import labels, languages
from quoth.text.markup import safe_url

_STYLES = {"strong": "strong", "em": "emphasis", "s": "struck"}
_BARE_URL = re.compile(
    r"(https?://(?:[^\s<>()\u3000-\u303f\uff00-\uffef]|\(\w*\))+(?<![.,;:!?'\"”\]]))"
)
_LINK = "\0"
_LINKS_AS_CITATION = re.compile(
    rf" ?[(（\[](?:\w{{2,8}}[:：] ?)?(?:{_LINK}+[,;，；、]? ?){{1,20}}(?:, ?\d{{4}})?[)）\]]"
)
_NUMBER = re.compile(r"[\[(^]?\d{1,3}[\])]?")


class Cite(NamedTuple):
    """A footnote's label, or a link that stands for a citation."""

    label: str
    url: str | None = None


class Mark(NamedTuple):
    standing: Standing
    text: str


@dataclass
class Inline:
    text: str = ""
    styles: list[Span] = field(default_factory=list)
    """One for each character."""
    cites: dict[int, list[Cite]] = field(default_factory=dict)
    """By the offset of the end of the words that they follow."""
    marks: dict[int, Mark] = field(default_factory=dict)

    def spans(self, start: int = 0, end: int | None = None) -> tuple[Span, ...]:
        letters = zip(self.styles[start:end], self.text[start:end], strict=True)
        runs = groupby(letters, key=lambda letter: letter[0])
        return tuple(replace(style, text="".join(it for _, it in run)) for style, run in runs)


def read_inline(node: SyntaxTreeNode, *, links_cite: bool = True) -> Inline:
    """Return what `node` holds. With `links_cite`, a link set apart in brackets is a citation."""
    items = list(_items(node, Span("")))
    inline, letters, space = Inline(), list[str](), None
    for item in _links_as_cites(items) if links_cite else items:
        if isinstance(item, Cite):
            inline.cites.setdefault(len(letters), []).append(item)
        elif item.emphasis and item.text in _marks():
            inline.marks[len(letters)] = _marks()[item.text]
        else:
            space = _append(item, space, letters, inline)
    inline.text = "".join(letters)
    return inline


def _append(span: Span, space: Span | None, letters: list[str], inline: Inline) -> Span | None:
    """Add a span's letters. A space waits for the next word, and is returned if none comes."""
    style = replace(span, text="")
    for letter in span.text:
        if letter.isspace():
            space = space or style
            continue
        # "A claim [1]." reads as "A claim."
        closes = letter in ".,;:。，" and len(letters) in inline.cites and span.text[0] == letter
        if space and letters and not closes:
            letters.append(" ")
            inline.styles.append(space)
        letters.append(letter)
        inline.styles.append(style)
        space = None
    return space


def _items(node: SyntaxTreeNode, style: Span) -> Iterator[Span | Cite]:
    match node.type:
        case "footnote_ref":
            yield Cite(node.meta["label"])
        case "text" if not style.url:
            for at, text in enumerate(_BARE_URL.split(node.content)):
                yield replace(style, text=text, url=safe_url(text) if at % 2 else None)
        case "text" | "image" | "code_inline" | "fence" | "code_block":
            yield replace(style, text=node.content, code=node.tag == "code")
        case "softbreak" | "hardbreak":
            yield replace(style, text=" ")
        case _:
            inner = _inside(node, style)
            yield from (item for child in node.children for item in _items(child, inner))
            if node.block:
                yield Span(" ")


def _inside(node: SyntaxTreeNode, style: Span) -> Span:
    if node.type == "link":
        return replace(style, url=safe_url(str(node.attrs["href"]), files=True))
    if node.type in _STYLES:
        return replace(style, **{_STYLES[node.type]: True})  # type: ignore[arg-type]
    return style


def _links_as_cites(items: list[Span | Cite]) -> Iterable[Span | Cite]:
    """Replace "([Source](url))" and "[1](url)" with citations."""
    if not any(isinstance(item, Span) and item.url for item in items):
        return items
    # With a link as one character, a pattern can see the brackets around it.
    atoms = [atom for item in items for atom in _atoms(item)]
    shape = "".join(map(_shape, atoms))
    apart = {at for found in _LINKS_AS_CITATION.finditer(shape) for at in range(*found.span())}
    result: list[Span | Cite] = []
    for at, atom in enumerate(atoms):
        before = shape[max(0, at - 2) : at]
        if isinstance(atom, Span) and atom.url and (at in apart or _is_ordinal(atom.text, before)):
            result.append(Cite(atom.text, atom.url))
        elif at not in apart:
            result.append(atom)
    return result


def _is_ordinal(text: str, before: str) -> bool:
    """Tell a reference's number from a figure that is a word of its sentence."""
    is_figure = text.isdigit() and re.fullmatch(r"|[^.!?] |.?[\u3400-\u9fff]", before)
    return bool(_NUMBER.fullmatch(text)) and not is_figure


def _atoms(item: Span | Cite) -> list[Span | Cite]:
    if isinstance(item, Cite) or item.url or item.emphasis:
        return [item] if isinstance(item, Cite) or item.text else []
    return [replace(item, text=text) for text in item.text]


def _shape(atom: Span | Cite) -> str:
    if isinstance(atom, Span) and atom.url:
        return _LINK
    return atom.text if isinstance(atom, Span) and len(atom.text) == 1 else "_"


@cache
def _marks() -> dict[str, Mark]:
    standings: tuple[Standing, ...] = ("unconfirmed", "judgement", "background")
    marks = (Mark(it, getattr(labels(code), it)) for code in languages() for it in standings)
    of_drafts = (
        it for code in languages() for it in (labels(code).contradicted, labels(code).unfound)
    )
    return {f"({it.text})": it for it in (*marks, *(Mark("unconfirmed", it) for it in of_drafts))}
