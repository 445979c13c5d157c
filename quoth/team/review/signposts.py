"""Labels and lead-ins: words that point to claims, and what they do to the claims' meaning."""

import re
from collections.abc import Sequence

from quoth.checking.exact import exact_fault
from quoth.checking.finding import Fault, supported
from quoth.checking.vocabulary import CAUSE, NEGATION, SWEEPING
from quoth.document.report import Line, Part, Sentence, Verdict
from quoth.text.terms import CJK, terms

SIGNPOST = supported("It only names what follows, which is checked.")
ROW_LABEL = supported("It names its row, whose cells are checked.")

_LABEL_WORDS = 3
_MOST_WORDS = 10
_ORDERING = """
    follow following below these several main typical common direct also other two three four five
    thing step way option case rule limit kind type example setting point cause difference note
    summary combine apply include differ work control determine depend matter meet
    以下 如下 下列 几类 几种 步骤 规则 与 和 及 限制 典型 主要 示例 方法 方式 做法
    还有 的 是 包括 注意事项 最好
"""
_AHEAD = r"(?:\b(?:following|these|folgende\w*)\b|以下|下列|如下)"
_FORBIDS = re.compile(
    r"(?:(?<!to )\bavoid|\bnever|\b(?:do|must|should) not|n't)"
    r"(?: do(?:ing)?)?(?: any of)?(?: the)?"
    rf" {_AHEAD}|\b(?:avoid|never|not to do|(?:do|must|should) not|don't):$"
    rf"|(?:(?<![以了为能可])避免|不要|禁止|切勿|请勿)(?:{_AHEAD}|的?\w{{0,2}}[:：]$)",
    re.IGNORECASE,
)
_DENYING = rf"(?:{NEGATION.pattern}|\b(?:myths?|misconceptions?|unsupported|false)\b|误区)"
_DENIES = re.compile(
    rf"{_AHEAD}[^,，]*{_DENYING}|{_DENYING}(?:[^,，]*{_AHEAD}|(?: \w+|\w{{0,3}})[:：]$)",
    re.IGNORECASE,
)


def is_short(text: str, most: int = _MOST_WORDS) -> bool:
    """Two Chinese characters count as a word."""
    characters = sum(map(len, CJK.findall(text)))
    return len(re.findall(r"\w\S*", CJK.sub(" ", text))) + characters / 2 <= most


def is_lead_in(text: str) -> bool:
    return text.endswith((":", "："))


def may_point(text: str) -> bool:
    """Whether it has the shape of a label or a lead-in."""
    return is_short(text, _MOST_WORDS if is_lead_in(text) else _LABEL_WORDS)


def only_points(text: str, context: Sequence[str]) -> bool:
    """Whether it brings no word of its own to `context`, and neither denies nor insists."""
    fault = exact_fault(text, context)
    if fault and fault.fault is not Fault.UNSETTLED:
        return False
    known = "\n".join((*context, _ORDERING))
    is_known = {*terms(CJK.sub(" ", text))} <= {*terms(known)}
    is_known &= {*"".join(CJK.findall(text))} <= {*known}
    return is_known and not any(each.search(text) for each in (NEGATION, SWEEPING, CAUSE))


def governs(lead_in: str, item: str) -> bool:
    """Whether the lead-in turns the item into its opposite. One that denies speaks for itself."""
    turns = _FORBIDS.search(lead_in) or _DENIES.search(lead_in)
    return is_lead_in(lead_in) and bool(turns) and not NEGATION.search(item[:12])


def without_turn(lead_in: str) -> str:
    """Return what a lead-in says beyond the denial that is checked with its items."""
    return re.sub(_DENYING, "", _FORBIDS.sub("", lead_in), flags=re.IGNORECASE)


def as_governed(lead_in: str, item: str) -> str:
    """Return what the item says under its lead-in, in words that the rules for negation know."""
    if not _FORBIDS.search(lead_in):
        return f"{lead_in} {item}"
    if CJK.search(lead_in):
        return f"不要{item}"
    return f"Do not {item[0].lower()}{item[1:]}"


def without_orphans(parts: Sequence[Part]) -> list[Part]:
    """A label stands on what it names, so with nothing supported there it is not supported."""
    revised = []
    for at, part in enumerate(parts):
        below = [each for after in parts[at + 1 : at + 2] for line in after.lines for each in line]
        if part.kind == "table":
            lines = [cell for row in part.rows for cell in _labelled(row)]
        else:
            ahead = [*(each for line in part.lines for each in line), *below]
            lines = [kept for line in part.lines if (kept := _pointing(line, ahead))]
        revised.append(part.model_copy(update={"lines": tuple(lines)}))
    return revised


def _labelled(row: tuple[Line, ...]) -> tuple[Line, ...]:
    if any(_is_grounded(each) for cell in row[1:] for each in cell):
        return row
    doubt = {"verdict": Verdict.UNCONFIRMED, "reason": "Nothing in its row is supported."}
    label = (it.model_copy(update=doubt) if it.reason == ROW_LABEL.reason else it for it in row[0])
    return ((*label,), *row[1:])


def _pointing(line: Line, ahead: list[Sentence]) -> Line:
    def stands(at: int) -> bool:
        below = ahead[ahead.index(line[at]) + 1 :] if is_lead_in(line[at].text) else ()
        return any(map(_is_grounded, line[at + 1 :] or below))

    return tuple(it for at, it in enumerate(line) if it.reason != SIGNPOST.reason or stands(at))


def _is_grounded(sentence: Sentence) -> bool:
    return sentence.verdict is Verdict.SUPPORTED and bool(sentence.evidence)
