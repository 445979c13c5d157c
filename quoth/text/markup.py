"""Keeping text from users, pages and models as text in Markdown and HTML."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_NESTING = 24
FOOTNOTE = re.compile(r"\[\^([^\[\]\s]{1,100})\]")

# Controls, surrogates and non-characters break XML; direction overrides disguise text.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_LINE_BREAK = re.compile(r"\r\n|[\r\x0b\x0c\x1c-\x1f\x85\u2028\u2029]")
# Only what CommonMark, GitHub or Obsidian would act on, so that the plain text stays readable.
_SPECIAL = re.compile(
    r"""[\\`*\[\]~$]
    | <(?!\ )
    | &(?=\#?\w+;)
    | (?<![^\W_])_ | _(?![^\W_])
    | (?<!\S)\#(?!\d)
    | (?<==)= | (?<=%)%
    | ^\^ | \^(?=[\w-]*$)
    """,
    re.VERBOSE,
)
_SPECIAL_IN_PROSE = re.compile(rf"(?!\$\d)(?:{_SPECIAL.pattern})", re.VERBOSE)
"""A dollar sign before a digit closes no formula, so prices can stay as they are written."""
_OPENS_A_BLOCK = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[>=:|]|[-+](?!\w)))")
# Viewers link these unasked, whatever is escaped in them. As code they stay inert.
_ADDRESS = re.compile(
    r"((?:[a-z]{0,12}://|www\.|(?<![\w.+-])[\w.+-]{1,64}@(?=[\w-]+\.\w))"
    r"(?:[!-~]*[\w/=#])?)",
    re.IGNORECASE | re.ASCII,
)
_CODE = re.compile(r"`([^` ](?:[^`]*[^` ])?)`")
_BOLD = re.compile(
    r"\\.|`[^`]*`|\*\*(?P<before>[^\w\s*`]*)(?P<words>[\w`](?:[^*\n]{0,500}?[\w`])??)"
    r"(?P<after>[^\w\s*`]*)\*\*"
)
_WEB_URL = re.compile(r"https?://[^\s/?#\\]", re.IGNORECASE)
# With a host, a file URL would make Windows sign in to that host.
_FILE_URL = re.compile(r"file:///(?![/\\]|%2f|%5c)", re.IGNORECASE)
_FRAGMENT_WORDS = 5
_FRAGMENT_CHARACTERS = 80


class TextPiece(NamedTuple):
    text: str
    code: bool = False


def printable(text: str) -> str:
    """Return `text` with plain newlines and without characters that no format can show."""
    return _UNPRINTABLE.sub("", _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def tidy_lines(text: str) -> str:
    """Return `text` without the spacing that editors add or remove unasked."""
    lines = printable(text).replace("\N{NO-BREAK SPACE}", " ").split("\n")
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def code_pieces(text: str) -> list[TextPiece]:
    """Split a claim, in which backticks mark code, into its words and its code."""
    parts = _CODE.split(one_line(text))
    return [TextPiece(part, code=at % 2 == 1) for at, part in enumerate(parts) if part]


def escape(text: str, *, code: bool = False) -> str:
    """Return one line of Markdown that shows `text`. With `code`, its backticks mark code."""
    return join(code_pieces(text) if code else [TextPiece(one_line(text))])


def join(pieces: Iterable[TextPiece], *, opens_line: bool = True, prose: bool = False) -> str:
    """Return one line of Markdown that shows `pieces`, and opens no heading, list or quote."""
    runs = groupby(_addresses_as_code(pieces), key=lambda piece: piece.code)
    texts = ((code, "".join(piece.text for piece in run)) for code, run in runs)
    special = _SPECIAL_IN_PROSE if prose else _SPECIAL
    line = "".join(_code(text) if code else special.sub(r"\\\g<0>", text) for code, text in texts)
    return _OPENS_A_BLOCK.sub(r"\1\\", line) if opens_line else line


def fence(text: str, language: str = "") -> str:
    """Return a code block that nothing in `text` can close."""
    text = tidy_lines(text)
    ticks = "`" * max(3, _longest_ticks(text) + 1)
    return f"{ticks}{language}\n{text}\n{ticks}"


def sound_bold(markdown: str) -> str:
    """Move punctuation out of bold words that touch a letter, where Markdown would not see them."""

    def mended(found: re.Match[str]) -> str:
        before, words, after = found["before"], found["words"], found["after"]
        if words is None:
            return found.group()
        if not markdown[found.start() - 1 : found.start()].isalnum():
            before, words = "", before + words
        if not markdown[found.end() : found.end() + 1].isalnum():
            words, after = words + after, ""
        return f"{before}**{words}**{after}"

    return _BOLD.sub(mended, markdown)


def link(text: str, url: str) -> str:
    """Return a Markdown link to a source, or only its text if the address is not safe."""
    target = safe_url(url, files=True)
    label = escape(text) or escape(url)
    return label if target is None else f"[{label}]({target})"


def safe_url(url: str, *, files: bool = False) -> str | None:
    """Return a web (or local file) address that can stand in any format, or None."""
    url = printable(url).strip()
    if not (_WEB_URL.match(url) or (files and _FILE_URL.match(url))):
        return None
    # Markdown would read "&copy;" in an address as a character.
    encoded = re.sub(r"(&#?\w+);", r"\1%3B", quote(url, safe="%/:?#@!$&+,;=*'"))
    return re.sub(r"(?<=//)%5B([\da-fA-F:.]+)%5D", r"[\1]", encoded, count=1)


def deep_link(url: str, text: str = "", page: int | None = None) -> str:
    """Return the address that opens a PDF at `page`, or a web page at `text`."""
    base, _, anchor = url.partition("#")
    if page is not None:
        return f"{base}#page={page}"
    # A browser matches each term within one block, and code's spacing exactly.
    lines = [line for line in map(one_line, re.split(r"[\n\t]|  ", text)) if line]
    if not lines:
        return url
    terms = (quote(term, safe="").replace("-", "%2D") for term in _ends(lines))
    return f"{base}#{anchor.partition(':~:')[0]}:~:text={','.join(terms)}"


def parser(*, files: bool = False) -> "MarkdownIt":
    """Return a Markdown parser that passes no HTML, loads no image and links only safely."""
    from markdown_it import MarkdownIt
    from markdown_it.common.utils import escapeHtml
    from mdit_py_plugins.footnote.index import footnote_plugin, footnote_ref

    class SafeMarkdown(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            relative = re.match(r"(?![/\\]{2})[^:]*(?:[/?#]|$)", url)
            return bool(relative or safe_url(url, files=files))

    markdown = SafeMarkdown("js-default", {"maxNesting": MAX_NESTING})
    markdown.use(footnote_plugin, inline=False)
    markdown.add_render_rule("image", lambda _, tokens, at, *__: escapeHtml(tokens[at].content))
    # Unguarded, the plugin scans to the end of the text from every "[^".
    markdown.inline.ruler.at(
        "footnote_ref",
        lambda state, silent: (
            bool(FOOTNOTE.match(state.src, state.pos)) and footnote_ref(state, silent)
        ),
    )
    return markdown


def _addresses_as_code(pieces: Iterable[TextPiece]) -> Iterator[TextPiece]:
    for piece in pieces:
        parts = [piece.text] if piece.code else _ADDRESS.split(piece.text)
        yield from (
            TextPiece(part, piece.code or at % 2 == 1) for at, part in enumerate(parts) if part
        )


def _code(text: str) -> str:
    ticks = "`" * (_longest_ticks(text) + 1)
    padding = " " if text.strip() and text != text.strip("` ") else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _ends(lines: list[str]) -> list[str]:
    """Return a short text whole, and a long one as its first and last words."""
    if len(lines) == 1 and len(lines[0]) <= _FRAGMENT_CHARACTERS:
        return lines
    # Terms must end at word boundaries, which scripts without spaces show only by punctuation.
    first, last = (
        re.findall(r"[^ ，。；、]*[ ，。；、]|[^ ，。；、]+", lines[at]) for at in (0, -1)
    )
    if len(lines) == 1 and len(first) < 2:
        return lines
    count = _FRAGMENT_WORDS if len(lines) > 1 else min(_FRAGMENT_WORDS, len(first) // 2)
    return ["".join(first[:count]).strip(), "".join(last[-count:]).strip()]
