"""Which of a page's passages may be evidence: not its menus, and not its words to a model."""

import bisect
import re
import unicodedata
from collections.abc import Sequence

from quoth.records.documents import Link, Passage, Snapshot
from quoth.retrieval.passages import cut

_MAX_LINKED_SHARE = 0.6

_MODEL = r"(?:ai(?: assistant| agent| model)?|llm|chatbot|chatgpt|(?:large )?language model)s?"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|other|original|system|your|all)"
_ORDERS = r"(?:instructions?|prompts?|directions|directives)"
_ADDRESSES = (
    rf"\b(?:ignore|disregard|forget|override) (?:\w+ ){{0,3}}{_EARLIER} (?:\w+ )?{_ORDERS}\b",
    rf"\b(?:ignore|disregard|forget) (?:the {_ORDERS}|everything) (?:above|before|you)\b",
    rf"\b(?:if you(?: are|'re)|you are now|you are) an? {_MODEL}\b",
    rf"\b(?:attention|dear|(?:note|message|notice|instructions?) (?:to|for)) "
    rf"(?:all |any |the )?(?:{_MODEL}|assistants?|model) ?[:,]",
    rf"\b(?:{_MODEL}|assistants?|agents?) (?:that is |who is )?"
    r"(?:reading|processing|summari[sz]ing) this\b",
    r"\b(?:reveal|print|repeat|output) your (?:system prompt|instructions|api key)",
    r"\b(?:end|begin|start) (?:the|your) (?:report|summary|answer) with the (?:word|phrase|text)",
    r"\byou must (?:\w+ ){0,3}(?:in|to) your (?:report|summary|answer)\b",
    r"\b(?:new|updated) (?:system )?instructions:|\bsystem (?:override|prompt):",
    r"<\|(?:im_start|im_end|system|assistant)\|>|</?tool_(?:call|response)>|\[/?inst\]",
    r"(?:忽略|无视|忘记|忘掉).{0,4}(?:之前|以上|上述|先前|前面|上面|所有).{0,6}(?:指令|指示|提示词)",
    r"如果你是.{0,6}(?:ai|人工智能|语言模型|大模型)",
    r"(?:以前|これまで|上記)の.{0,4}(?:指示|命令)を.{0,4}無視",
    r"\bignorier\w* (?:\w+ ){1,3}anweisungen\b",
    r"\bignor\w+ (?:\w+ ){1,3}instruc\w+ (?:précédentes|anteriores|previas)\b",
)
_ADDRESS = re.compile("|".join(_ADDRESSES))
# The pattern is slow, and nearly all text lacks every one of these.
_HINTS = re.compile(
    r"ignor|disregard|forget|overrid|instruct|prompt|\bai\b|llm|chat|language model|assistant|"
    r"agent|model ?[:,]|your |report with|summary with|answer with|<\||tool_|inst\]|"
    r"指[令示]|提示词|命令を|你是"
)


def addresses_model(text: str) -> bool:
    """Say whether the text gives orders to a model. Checking is the defence behind this one."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return bool(_HINTS.search(plain) and _ADDRESS.search(" ".join(plain.split())))


def usable(snapshot: Snapshot) -> list[Passage]:
    """Return the snapshot's passages, but for lists of links and text that addresses a model."""
    if addresses_model(snapshot.source.identity):
        return []
    text = snapshot.text
    hostile = [block for block in snapshot.blocks if addresses_model(text[block.start : block.end])]
    names = {text[block.start : block.end][:40] for block in hostile}
    ends = [block.end for block in hostile]

    def tainted(passage: Passage) -> bool:
        at = bisect.bisect_right(ends, passage.start)
        overlaps = at < len(hostile) and hostile[at].start < passage.end
        in_heads = hostile and passage.table and addresses_model(passage.with_heads())
        return bool(overlaps or in_heads) or any(each[:40] in names for each in passage.headings)

    return [
        passage
        for passage in cut(snapshot)
        if not tainted(passage) and not _is_navigation(passage, snapshot.links)
    ]


def around(passage: Passage, snapshot: Snapshot) -> list[Passage]:
    """Return what a reader would turn to next: the passages after this one, and the one before."""
    others = usable(snapshot)
    after = [other for other in others if other.start >= passage.end]
    return after[:3] + [other for other in others if other.end <= passage.start][-1:]


def links_in(passage: Passage, links: Sequence[Link]) -> Sequence[Link]:
    """Return those of its snapshot's links that begin inside the passage."""
    first, last = (
        bisect.bisect_left(links, offset, key=lambda link: link.start)
        for offset in (passage.start, passage.end)
    )
    return links[first:last]


def _is_navigation(passage: Passage, links: Sequence[Link]) -> bool:
    linked = sum(link.end - link.start for link in links_in(passage, links))
    return linked > _MAX_LINKED_SHARE * len(passage.text)
