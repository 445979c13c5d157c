"""Reads a model's Markdown into parts whose sentences know what they cite."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from markdown_it.tree import SyntaxTreeNode

from quoth.document.report import Line, Part, Sentence
from quoth.handoffs import Draft
from quoth.text.markup import one_line, parser, printable
from quoth.text.sentences import sentence_spans

MAX_CHARACTERS = 100_000

_IDS = r"[EeCc]\d{1,6}(?: ?[-–,;，、；] ?[EeCc]?\d{1,6}){0,30}"
_CITATION = re.compile(
    rf"`[^`]*`|(?P<mark> ?(?:[\[【［]{{1,2}}\^?{_IDS}[\]】］]{{1,2}}|[(（](?=E){_IDS}[)）]"
    r"|(?<![a-zA-Z0-9_)])\[\^?\d{1,3}\]))"
)
_JUDGEMENT = re.compile(r"\s*(?:(?:my )?judge?ment|判断)\s*[:：]\s*", re.IGNORECASE)
_REFERENCES = re.compile(r"(?:sources|references|bibliography|参考文献|参考资料|来源)\W*", re.I)
_EMPTY_CELL = re.compile(r"[-–—\s]*|n/a", re.IGNORECASE)
_FULL_STOP = re.compile(r"[.!?。！？] ")
_TITLE = re.compile(r"\*\*[^\s*.:。：\[]{1,20}(?: [^\s*.:。：\[]{1,20}){0,4}\*\*")
_LONGEST_RANGE = 10


def parse_draft(markdown: str) -> Draft:
    """Return the draft's parts. Links, images and emphasis do not survive."""
    tokens = parser().parse(printable(markdown[:MAX_CHARACTERS]))
    parts: list[Part] = []
    heading = ""
    for node in _blocks(SyntaxTreeNode(tokens)):
        if node.type == "heading":
            # A draft that opens with a heading repeats the one that its section has.
            heading = _uncited(_text(node)) if parts or node.tag > "h2" else ""
        elif _is_title(node):
            heading = _text(node)
        elif not _REFERENCES.fullmatch(heading) and (part := _part(node)) and any(part.lines):
            parts.append(part.model_copy(update={"heading": heading}))
            heading = ""
    return Draft(parts=tuple(parts))


def _blocks(node: SyntaxTreeNode) -> Iterator[SyntaxTreeNode]:
    for child in node.children:
        yield from _blocks(child) if child.type == "blockquote" else [child]


def _is_title(node: SyntaxTreeNode) -> bool:
    """Models often write a heading as a few bold words on a line of their own."""
    opens = node.type == "paragraph" and node.next_sibling is not None
    return opens and bool(_TITLE.fullmatch(node.children[0].content))


def _part(node: SyntaxTreeNode) -> Part | None:
    match node.type:
        case "paragraph":
            line = _line(_text(node))
            judged = bool(line) and line[0].kind == "judgement"
            return Part(kind="judgement" if judged else "paragraph", lines=(line,))
        case "bullet_list" | "ordered_list":
            items = (_line(_text(each)) for each in node.walk() if each.type in ("inline", "fence"))
            kind = "bullets" if node.type == "bullet_list" else "steps"
            return Part.model_validate({"kind": kind, "lines": tuple(filter(None, items))})
        case "table":
            return _table(node)
        case "fence" | "code_block" if node.content.strip():
            return Part(kind="code", lines=((Sentence(text=node.content.strip("\n")),),))
    return None


def _table(node: SyntaxTreeNode) -> Part:
    columns = tuple(_uncited(_text(cell)) for cell in node.walk() if cell.type == "th")
    cells = (_text(cell).replace("<br>", " ") for cell in node.walk() if cell.type == "td")
    lines = tuple(() if _EMPTY_CELL.fullmatch(cell) else _line(cell) for cell in cells)
    return Part(kind="table", columns=columns, lines=lines)


def _text(node: SyntaxTreeNode) -> str:
    inside = "".join(map(_text, node.children))
    match node.type:
        case "code_inline" | "fence":
            return f"`{one_line(node.content.replace('`', ''))}`"
        case "text":
            # Markdown leaves these marks where they touch Chinese punctuation.
            return re.sub(r"(?<![ \d])\*\*|\*\*(?![ \d])", "", node.content)
        case "softbreak" | "hardbreak":
            return " "
        case "link" if re.fullmatch(_IDS, inside):
            return f"[{inside}]"
        case "strong" if node.markup == "__" and inside.isidentifier():
            return f"__{inside}__"
    return inside


def _line(marked: str) -> Line:
    label = _JUDGEMENT.match(marked)
    text, marks = _lift_citations(one_line(marked[label.end() if label else 0 :]))
    starts = _sentence_starts(text, [at for at, _ in marks])
    cited: list[list[str]] = [[] for _ in starts]
    for at, ids in marks if starts else ():
        cited[max(0, bisect_left(starts, at) - 1)] += ids
    sentences = (text[start:end].strip() for start, end in pairwise((*starts, len(text))))
    return tuple(
        Sentence(text=each, evidence=(*dict.fromkeys(ids),), kind="judgement" if label else "claim")
        for each, ids in zip(sentences, cited, strict=True)
        if any(map(str.isalnum, each))
    )


def _sentence_starts(text: str, marks: list[int]) -> list[int]:
    masked = re.sub(r"`[^`]*`", lambda code: "X" * len(code.group()), text)
    starts = {start for start, _ in sentence_spans(masked)}
    # A citation at a full stop ends a sentence, even after "etc." or before a lower-case name.
    stops = (_FULL_STOP.search(masked, max(0, at - 1), at + 2) for at in marks)
    return sorted(starts | {stop.end() for stop in stops if stop})


def _lift_citations(marked: str) -> tuple[str, list[tuple[int, list[str]]]]:
    """Return the text without its citations, and the ids that stood at each place in it."""
    marks: list[tuple[int, list[str]]] = []
    pieces, taken, length = [], 0, 0
    for match in _CITATION.finditer(marked):
        if match["mark"]:
            between = marked[taken : match.start()]
            pieces.append("" if marks and between in (",", "，", "、") else between)
            length += len(pieces[-1])
            marks.append((length, list(_ids(match["mark"]))))
            taken = match.end()
    return "".join((*pieces, marked[taken:])), marks


def _ids(mark: str) -> Iterator[str]:
    for letter, first, last in re.findall(r"([EC]?)(\d+)(?: ?[-–] ?[EC]?(\d+))?", mark.upper()):
        end = min(int(last or first), int(first) + _LONGEST_RANGE)
        yield from (f"{letter or 'E'}{number}" for number in range(int(first), end + 1))


def _uncited(text: str) -> str:
    return one_line(_lift_citations(text)[0])
