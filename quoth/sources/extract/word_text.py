"""A Word paragraph as it reads with tracked changes accepted, and without its hidden text."""

import re
from collections.abc import Iterator
from typing import Any

from quoth.sources.extract.document import tidy

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

_UNSEEN = frozenset({f"{WORD}del", f"{WORD}moveFrom", f"{WORD}rt", _FALLBACK})
_NOT_ITS_TEXT = _UNSEEN | {f"{WORD}pPr", f"{WORD}rPr", f"{WORD}txbxContent"}
_SIGNS = {
    **dict.fromkeys((f"{WORD}tab", f"{WORD}br", f"{WORD}cr"), " "),
    f"{WORD}noBreakHyphen": "-",
}
# An equation's parts mean nothing side by side: a half would read as 12.
_BRACKETED = {
    f"{_MATH}num": "",
    f"{_MATH}den": "/",
    f"{_MATH}sup": "^",
    f"{_MATH}sub": "_",
    f"{_MATH}rad": "√",
}
# The Symbol font's letters are stored as private characters. These change what a figure means.
_SYMBOLS = dict(zip(b"\x2d\x6d\xa3\xb0\xb1\xb3\xb4\xb9\xbb", "−μ≤°±≥×≠≈", strict=True))
_RAISED, _LOWERED = "\ufdd0\ufdd1"  # No text holds these, so they can mark a superscript.
_EXPONENT = re.compile(rf"(?<=\d){_RAISED}(?=[-−+]?\d)")


def paragraphs_in(element: Any) -> Iterator[Any]:
    """Yield the paragraphs below `element`, however deep."""
    for paragraph in element.iterdescendants(f"{WORD}p"):
        if next(paragraph.iterancestors(*_UNSEEN), None) is None:
            yield paragraph


def text_of(paragraph: Any) -> str:
    text = "".join(_parts(paragraph)).replace(_LOWERED + _RAISED, "")  # Runs split anywhere.
    return tidy(_EXPONENT.sub("^", text).replace(_RAISED, "").replace(_LOWERED, ""))


def _parts(parent: Any) -> Iterator[str]:
    for element in parent:
        if element.tag in (f"{WORD}t", f"{_MATH}t"):
            yield element.text or ""
        elif element.tag in _SIGNS:
            yield _SIGNS[element.tag]
        elif element.tag == f"{WORD}sym":
            yield _SYMBOLS.get(int(element.get(f"{WORD}char", "0"), 16) & 0xFF, " ")
        elif element.tag not in _NOT_ITS_TEXT and not _is_hidden(element):
            yield _marked(element, "".join(_parts(element)))


def _marked(element: Any, text: str) -> str:
    if text and element.tag in _BRACKETED:
        return _BRACKETED[element.tag] + (text if text.isalnum() else f"({text})")
    height = _format(element, "position") or "0"
    raised = _format(element, "vertAlign") == "superscript" or height[0] in "123456789"
    return f"{_RAISED}{text}{_LOWERED}" if raised and text else text


def _is_hidden(element: Any) -> bool:
    """Text that is struck out by hand is withdrawn as surely as a tracked deletion."""
    settings = (_format(element, name) for name in ("vanish", "strike", "dstrike"))
    return any(setting not in (None, "0", "false", "off") for setting in settings)


def _format(run: Any, name: str) -> str | None:
    setting = run.find(f"{WORD}rPr/{WORD}{name}")
    return None if setting is None else str(setting.get(f"{WORD}val", ""))
