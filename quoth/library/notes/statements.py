"""Statements as Markdown, and back.

    - A claim, in the note-taker's words. *(unconfirmed)*
      > “The words that it rests on.” — [Title](https://example.org/page), 2027-01-03

    - “A statement that is itself a quote.” — [Title](https://example.org/page), 2027-01-03

The file is the only record of a statement, so it survives editing and the loss of the archive.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from quoth.library.notes.page import NotePage, plain
from quoth.records.notes import Citation, Statement
from quoth.text.markup import escape, link

# A list item with the lines indented below it, or a paragraph.
_BLOCK = re.compile(r"^[-*+] .*(?:\n[ \t]+\S.*)*|^.*\S.*(?:\n(?![-*+] ).*\S.*)*", re.MULTILINE)
_REFERENCE = re.compile(r"(?:\[(.*)\]\(([^\s()]+)\)|(.*)), (\d{4}-\d\d-\d\d)")
_MARK = re.compile(r"(?: \*\([^()]{1,80}\)\*){1,4}$")
_LABEL = r"\*\*[^*\n]+[:：]\*\*"
_LINK = r" (?:· )?\[\[[^\[\]\n]+\]\]"
_LABEL_AND_LINKS = re.compile(rf"{_LABEL}(?:{_LINK})*\s*")
_DASH = "” — "


class StatementSpan(NamedTuple):
    """A statement, and where it stands in the text that it was read from."""

    statement: Statement
    start: int
    end: int


def render(statement: Statement, unconfirmed: str) -> str:
    cited = [_render_citation(citation) for citation in statement.citations]
    if statement.confirmed and [statement.text] == [c.quote for c in statement.citations]:
        return f"- {cited[0]}"
    mark = "" if statement.confirmed else f" *({unconfirmed})*"
    quotes = "\n  >\n".join(f"  > {line}" for line in cited)
    return f"- {escape(statement.text, code=True)}{mark}\n{quotes}"


def read(markdown: str) -> Iterator[StatementSpan]:
    """Yield every statement. The user's own paragraphs and items are statements that cite none."""
    for block in _BLOCK.finditer(markdown):
        if not _LABEL_AND_LINKS.fullmatch(block.group()):
            yield StatementSpan(_statement(block.group()), *block.span())


def statements_of(text: str) -> list[Statement]:
    return [span.statement for span in read(NotePage(text).content)]


def with_blocks(page: NotePage, blocks: Sequence[str]) -> NotePage:
    """Add Markdown after the last sourced statement, or else after all else that the note says."""
    found = list(read(page.body))
    ends = [p.end for p in found if p.statement.citations] or [p.end for p in found] or [0]
    before, after = page.body[: ends[-1]], page.body[ends[-1] :]
    return page.with_body("\n\n".join([before, *blocks]) + after)


def without_link(text: str, target: str) -> str:
    """Return `text` without the links to a note that research put on a line of their own."""

    def rewrite(line: re.Match[str]) -> str:
        label, *links = re.split(r" (?:· )?(?=\[\[)", line["links"])
        kept = [link for link in links if not link.startswith(f"[[{target}|")]
        if kept == links:
            return line[0]
        return f"{line['above']}{label} {' · '.join(kept)}" if kept else ""

    return re.sub(rf"(?P<above>\n+)(?P<links>{_LABEL}(?:{_LINK})+)$", rewrite, text, flags=re.M)


def bare(line: str) -> str:
    """Return a line without its bullet, indent or warning, which may change while it stays."""
    return _MARK.sub("", re.sub(r"^[\s>]*(?:[-*+] )?", "", line).rstrip())


def with_mark(
    text: str, applies: Callable[[Citation], bool], mark: str, *, holds: bool = True
) -> str:
    """Return `text` with `mark` on each statement that has such a citation, or off it."""
    written = f" *({mark})*"
    for statement, start, end in reversed(list(read(text))):
        block = text[start:end]
        if any(map(applies, statement.citations)) and (written in block) != holds:
            block = _marked(block, statement, mark) if holds else block.replace(written, "")
            text = text[:start] + block + text[end:]
    return text


def _marked(block: str, statement: Statement, mark: str) -> str:
    lines = block.split("\n")
    own = [at for at, line in enumerate(_bare_lines(block)) if line and not citation_in(line)]
    if not own:
        return render(statement.model_copy(update={"confirmed": False}), mark)
    lines[own[-1]] = f"{lines[own[-1]].rstrip()} *({mark})*"
    return "\n".join(lines)


def _bare_lines(block: str) -> list[str]:
    return [line.strip().lstrip("> ") for line in re.sub(r"^[-*+] ", "", block).split("\n")]


def _render_citation(citation: Citation) -> str:
    reference = link(citation.title, citation.url)
    return f"“{escape(citation.quote)}{_DASH}{reference}, {citation.retrieved}"


def _statement(block: str) -> Statement:
    lines = _bare_lines(block)
    cited = [citation_in(line) for line in lines]
    citations = tuple(filter(None, cited))
    own = " ".join(line for line, quote in zip(lines, cited, strict=True) if line and not quote)
    text, marks = _MARK.subn("", own) if citations else (own, 0)
    text = plain(text) or " ".join(citation.quote for citation in citations)
    return Statement(text=text, citations=citations, confirmed=not marks)


def citation_in(line: str) -> Citation | None:
    # Brackets are escaped in quotes and titles, so the dash before a link is surely ours.
    at = line.rfind(f"{_DASH}[" if f"{_DASH}[" in line else _DASH)
    reference = _REFERENCE.fullmatch(line[at + len(_DASH) :][:4000])
    if at < 0 or not line.startswith("“") or reference is None:
        return None
    title, url, unlinked, day = reference.groups("")
    try:
        retrieved = date.fromisoformat(day)
    except ValueError:
        return None
    quote = plain(line[1:at])
    return Citation(quote=quote, title=plain(title or unlinked), url=url, retrieved=retrieved)
