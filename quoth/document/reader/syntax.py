"""Parsing Markdown, whichever way it cites: footnotes, links, or [1] with a numbered list."""

import re
from functools import partial

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.front_matter import front_matter_plugin

from quoth.errors import UsageError
from quoth.labels import labels, languages
from quoth.text import markup

_DEFINITION = re.compile(r"^\[\^[^\]\s]{1,100}\]:", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} (.*)|\*\*([^*]+)\*\*:?$|(\w+):$")
_ENTRY = re.compile(r"(?:[-*] )?(?:\\?\[(\d{1,4})\\?\][:.]?|(\d{1,4})[.)] )(.*)")
_NUMBERS = re.compile(r"\[(\d{1,4}(?: ?[,，–-] ?\d{1,4}){0,20})\](?!\()")
_COMMENT = re.compile(
    r"(?:<!--(?:(?!-->|<!--).){0,5000}-->|</?details>)$", re.DOTALL | re.MULTILINE
)
_CHART = re.compile(r"<!-- ?(line|bar) chart ?--> *", re.IGNORECASE)
_REFERENCE_HEADINGS = re.compile(
    r"references?|bibliography|citations|works cited|footnotes|source list|参考(?:文献|资料|来源)"
)


def parse(text: str, *, ours: bool) -> SyntaxTreeNode:
    """Return the tree, in which every citation by label is a "footnote_ref"."""
    text = markup.tidy_lines(text)
    numbered: set[str] = set()
    if not ours and not _DEFINITION.search(text):
        text, numbered = _entries_as_footnotes(text)
    parser = markup.parser(files=True).use(front_matter_plugin).disable("footnote_tail")
    parser.block.ruler.before("table", "chart", _chart, {"alt": ["paragraph", "blockquote"]})
    parser.block.ruler.before("paragraph", "comment", _comment)
    parser.normalizeLink = str  # type: ignore[method-assign, assignment]
    parser.inline.ruler.before("link", "citation", partial(_citation, numbered))
    tokens = parser.parse(text)
    # Past its limit the parser drops text without a word.
    if any(token.level >= markup.MAX_NESTING - 1 for token in tokens):
        raise UsageError("The report nests lists or quotations too deeply. Flatten them.")
    return SyntaxTreeNode(tokens)


def heads_references(heading: str) -> bool:
    name = heading.strip(" *:：#0123456789.").casefold()
    ours = {labels(language).sources.casefold() for language in languages()}
    return name in ours or bool(_REFERENCE_HEADINGS.fullmatch(name))


def _entries_as_footnotes(text: str) -> tuple[str, set[str]]:
    """Rewrite a numbered list of references as footnotes, and return their labels too."""
    lines, numbered, listing = text.split("\n"), set(), False
    for at, line in enumerate(lines):
        if heading := _HEADING.match(line):
            listing = heads_references("".join(heading.groups("")))
        elif (entry := _ENTRY.match(line)) and (listing or (entry[1] and "://" in entry[3])):
            label = entry[1] or entry[2]
            lines[at] = f"\n[^{label}]: {entry[3].strip()}"
            numbered.add(label)
    return "\n".join(lines), numbered


def _chart(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Match the comment that asks for a chart of the table below it."""
    start = state.bMarks[first] + state.tShift[first]
    found = _CHART.fullmatch(state.src, start, state.eMarks[first])
    if found and not silent:
        state.push("chart", "", 0).meta = {"kind": found[1].lower()}
        state.line = first + 1
    return bool(found)


def _comment(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Pass over an HTML comment, or a tag that folds text, that stands alone. No reader sees it."""
    found = _COMMENT.match(
        state.src, state.bMarks[first] + state.tShift[first], state.eMarks[last - 1]
    )
    if found and not silent:
        state.line = first + found.group().count("\n") + 1
    return bool(found)


def _citation(numbered: set[str], state: StateInline, silent: bool) -> bool:
    """Match a footnote even if it is not defined, so that the loss is noticed."""
    if silent:
        return False
    if found := markup.FOOTNOTE.match(state.src, state.pos, state.posMax):
        cited = [found[1]]
    elif found := _NUMBERS.match(state.src, state.pos, state.posMax):
        cited = _expanded(found[1]) if numbered.issuperset(re.findall(r"\d+", found[1])) else []
    if not found or not cited:
        return False
    for label in cited:
        state.push("footnote_ref", "", 0).meta = {"label": label}
    state.pos = found.end()
    return True


def _expanded(numbers: str) -> list[str]:
    """Turn "1, 3-5" into 1, 3, 4 and 5."""
    ranges = re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", numbers)
    return [
        str(n) for first, last in ranges for n in range(int(first), int(last or first) + 1)[:20]
    ]
