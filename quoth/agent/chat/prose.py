"""What a model meant to say: its text without thinking, protocol tags or a half sentence."""

import re
from typing import Any

from quoth.text.sentences import sentence_spans

# A tag after a backtick is being written about, and "[thought]" is an editor's word in a quotation.
_THINKING = re.compile(
    r"(?<!`)(?:[<◁]/?(?i:(?:\w{2,4}:)?think|thinking|thought|reasoning)[>▷]|\[/?THINK\])"
)
_PROTOCOL = re.compile(
    r"(?<!`)(?:<(tool_call|tool_response)>.*?(?:</\1>|\Z)|</tool_(?:call|response)>)", re.DOTALL
)
_HALF_A_TAG = re.compile(r"<[/a-z_]{0,15}\Z")
_CITATIONS = re.compile(r"(?:[ \t]{0,2}\[[A-Z]\d[\w ,;]{0,60}\])*")


def thinks(text: str) -> bool:
    return _THINKING.search(text) is not None


def without_thinking(text: str) -> str:
    """Drop thinking that is paired, never closed, or opened by the server's own template."""
    kept: list[str] = []
    inside, start = False, 0
    for tag in _THINKING.finditer(text):
        closes = "/" in tag[0]
        if closes and not inside:
            kept.clear()
        elif not inside:
            kept.append(text[start : tag.start()])
        inside, start = not closes, tag.end()
    return "".join(kept) + ("" if inside else text[start:])


def without_thinking_within(value: Any) -> Any:
    """Drop thinking from every string in a JSON value."""
    match value:
        case str() if thinks(value):
            return without_thinking(value).strip()
        case list():
            return [without_thinking_within(item) for item in value]
        case dict():
            return {key: without_thinking_within(item) for key, item in value.items()}
    return value


def prose(text: str) -> str:
    return _PROTOCOL.sub("", without_thinking(text)).strip()


def prose_so_far(text: str) -> str:
    return _HALF_A_TAG.sub("", _PROTOCOL.sub("", without_thinking(text))).lstrip()


def whole_sentences(text: str) -> str:
    """Drop the last sentence of a text that was cut off: even "in version 3." may be half."""
    spans = sentence_spans(text)
    if len(spans) < 2:
        return ""
    end = spans[-2][1]
    citations = _CITATIONS.match(text, end)
    return text[: citations.end() if citations else end]
