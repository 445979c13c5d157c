"""A Markdown draft. Its copy has every character of it, with citations put in between."""

import html
import re
from collections.abc import Iterator
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.footnote.index import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from quoth.commands.cite.marks import Mark, Marks, quoted
from quoth.commands.cite.statements import Piece, cells
from quoth.document.sentence import Span
from quoth.errors import UsageError
from quoth.labels import labels, languages
from quoth.publish.citation_styles import Spans
from quoth.publish.markdown import spans_as_markdown
from quoth.publish.seal import sealed

Letters = list[tuple[str, int]]
"""Each letter with the offset at which its spelling ends."""

_MAX_NESTING = 50
_BEGINS = "<!-- Quoth's citations. Write above this line. -->"
_TARGET = "(#quoth-references)"
_UNSEEN = re.compile(
    r"^ *(```|~~~).*?(?:^ *\1|\Z)|`[^`\n]+`"
    r"|(?P<unseen><!--.*?(?:-->|\Z)|(?<![^\s.,])%%.*?(?:%%|\Z)|^\$\$.*?(?:\$\$|\Z))",
    re.DOTALL | re.MULTILINE,
)
_ADDRESS = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)"
_LINK = rf"\[[^\[\]]{{0,300}}\]{_ADDRESS}"
_INLINE = re.compile(
    rf"""(?P<code>`[^`]{{1,2000}}`)
    | \\(?P<escaped>[!-/:-@\[-`{{-~])
    | (?P<entity>&\#?\w{{1,30}};)
    | (?P<break>(?:\ \ |\\)\n | <br\ ?/?>)
    | (?P<markup>
        ~~[^~]{{1,2000}}~~ | <(?:del|s)>.{{0,2000}}?</(?:del|s)> | </?[a-zA-Z][^<>]{{0,500}}>
      | !{_LINK} | !\[\[[^\[\]]*\]\] | \ ?\({_LINK}\) | \[\d{{1,3}}\]{_ADDRESS}
      | \[\^[^\[\]\s]+\] | \^\[[^\[\]]*\] | ^\[[ xX]\]\  | ^\[!\w+\].* | \ \^[\w-]+$
      | \[\[(?:[^\[\]|]*\|)? | \]\] | \[(?=[^\[\]]{{0,300}}\](?:\(|\[\w*[^\W\d]))
      | \]{_ADDRESS} | \]\[\w*[^\W\d][\w -]*\]
      | (?<![\w*=])(?:\*+|_+|==)(?=\S) | (?<=\S)(?:\*+|_+|==)(?![\w*=]) | \*\*
    )
    | [\s\S]""",
    re.VERBOSE,
)
_CLOSING = re.compile(rf"(?:[*_=]+(?!\w)|\]\]|\]{_ADDRESS}|\]\[[\w -]*\]|</\w+>|\[\^[^\]\s]+\])*")


class MarkdownDraft:
    default_style = None

    def __init__(self, text: str, newline: str):
        self._text = _without_citations(text)
        self._newline = newline
        # Comments become spaces, so that every offset holds.
        self._seen = _UNSEEN.sub(
            lambda it: re.sub(".", " ", it[0]) if it["unseen"] else it[0], self._text
        )
        self._lines = [0, *accumulate(len(line) + 1 for line in self._seen.split("\n"))]
        self._at = 0

    def pieces(self) -> Iterator[Piece[int]]:
        parser = MarkdownIt("js-default", {"maxNesting": _MAX_NESTING}).use(front_matter_plugin)
        parser.use(footnote_plugin).disable(["footnote_tail", "inline", "text_join"])
        tokens = parser.parse(self._seen)
        if any(token.level >= _MAX_NESTING - 1 for token in tokens):
            raise UsageError("The draft nests lists or quotations too deeply. Flatten them.")
        self._at = 0
        return self._pieces(SyntaxTreeNode(tokens))

    def cited(self, marks: Marks[int]) -> bytes:
        notes: dict[Spans, int] = {}
        parts, done = [], 0
        for mark in marks.marks:
            for at, addition in self._additions(mark, marks, notes):
                closing = _CLOSING.match(self._text, at)
                at = max(done, closing.end() if closing else at)
                parts += [self._text[done:at], addition]
                done = at
        listed = list(map(spans_as_markdown, marks.styled.references))
        heading = f'## <a id="{_TARGET[2:-1]}"></a>{marks.words.references}'
        end = (
            *([heading, *listed] if listed else []),
            *(f"[^quoth{number}]: {spans_as_markdown(note)}" for note, number in notes.items()),
        )
        body = "".join((*parts, self._text[done:])).rstrip("\n")
        return sealed("\n\n".join((body, _BEGINS, *end, "\n")).replace("\n", self._newline), ".md")

    def _additions(
        self, mark: Mark[int], marks: Marks[int], notes: dict[Spans, int]
    ) -> Iterator[tuple[int, str]]:
        found, statement, words = mark.found, mark.statement, marks.words
        own = [quoted(it, it.text, words) for it in found.passages if found.standing != "unfound"]
        if found.failed:
            own = [(*note, Span(f" · {words.contradicted}: {found.reason}")) for note in own]
        elif marks.styled.in_notes:
            own = [mark.citation]
        elif mark.citation:
            text = spans_as_markdown(Span(it.text, emphasis=it.emphasis) for it in mark.citation)
            link, own = f"[{text}]{_TARGET}".replace("|", "\\|"), []
            yield (
                (statement.last, link) if marks.styled.raised else (statement.last_word, f" {link}")
            )
        cites = "".join(f"[^quoth{notes.setdefault(note, len(notes) + 1)}]" for note in own)
        yield statement.last, cites + f" *({getattr(words, found.standing)})*" * found.failed

    def _pieces(self, parent: SyntaxTreeNode) -> Iterator[Piece[int]]:
        for node in parent.children:
            if node.type == "table":
                rows = (row for part in node.children for row in part.children)
                yield from cells([list(map(self._letters, row.children)) for row in rows])
            elif node.type == "heading" or (node.type == "paragraph" and _is_bold_line(node)):
                yield Piece("heading", self._letters(node))
            elif node.type == "paragraph" and parent.type == "footnote_reference":
                yield Piece("aside", self._letters(node))
            elif node.type == "paragraph":
                yield Piece(
                    "item" if parent.type == "list_item" else "paragraph", self._letters(node)
                )
            else:
                yield from self._pieces(node)

    def _letters(self, node: SyntaxTreeNode) -> Letters:
        """The parser gives a block's text without the marks that open its lines."""
        [inline] = node.children
        content = inline.content.replace("|", "\\|") if node.tag in ("td", "th") else inline.content
        first, last = inline.map or (0, 0)
        self._at, ends = max(self._at, self._lines[first]), list[int]()
        for line in content.split("\n"):
            words = line.lstrip()
            start = max(self._at, self._seen.find(words, self._at, self._lines[last]))
            ends += [start] * (len(line) - len(words))
            ends += range(start + 1, start + len(words) + 2)
            self._at = start + len(words)
        return [
            (letter, ends[found.end() - 1])
            for found in _INLINE.finditer(content)
            for letter in _shown(found)
        ]


def _is_bold_line(paragraph: SyntaxTreeNode) -> bool:
    is_bold = re.fullmatch(r"\*\*[^*]{0,100}[^*.:。]\*\*", paragraph.children[0].content)
    return bool(is_bold) and not paragraph.level


def _shown(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "markup":
            return ""
        case "break":
            return "\n"
        case "escaped":
            return found["escaped"]
        case "entity":
            return html.unescape(found[0])
    return found[0].replace("\n", " ")


def _without_citations(text: str) -> str:
    """Take out what an earlier run put in, so that a cited copy can be the next draft."""
    text, had_any = re.subn(rf"(?s)\n*{_BEGINS}.*?<!-- Written by Quoth: \w+ -->", "", text)
    names = (it for code in languages() for it in (labels(code).contradicted, labels(code).unfound))
    link = rf" ?\[(?:\\.|[^\[\]\\]){{0,2000}}\]{re.escape(_TARGET)}"
    ours = rf"\[\^quoth\d+\]| \*\((?:{'|'.join(names)})\)\*|{link}"
    return re.sub(ours, "", text) if had_any else text
