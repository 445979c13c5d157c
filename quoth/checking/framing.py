"""Finds a sentence that its source prints without asserting it."""

import re

from quoth.checking.entailment import infer
from quoth.checking.exact import language
from quoth.checking.premise import SourceSentence
from quoth.checking.spelling import shown
from quoth.text.terms import coverage

_BOX = r"[☐□]|(?<![\w=]\s)\[ \]"
_BESIDE_EMPTY_BOX = re.compile(rf"(?:{_BOX})([^☐□☒☑\[]*\w)|^([^☐□☒☑\[]*)(?:{_BOX})\W*$")
_ASKS = re.compile(r"\?|\b(?:whether|ob)\b|是否")
_LABEL = re.compile(r"([^:]{1,30}):")
# What a heading does to a plain fact, it does to any sentence below it.
_FACT = "The door is red."
_PLANNED = "This has not happened yet."
_DENIED = "This is not true."
_STILL_HOLDS = 0.5
_NAMED = 0.5
_PLAINLY = 2.0


def framing_doubt(claim: str, sentence: SourceSentence, sequel: str = "") -> str | None:
    """Return why the sentence cannot vouch for the claim, even in the same words."""
    text = sentence.text
    if text.rstrip("\"”'").endswith("?") and not _ASKS.search(claim):
        return "The source only asks this."
    unticked = (after or before for after, before in _BESIDE_EMPTY_BOX.findall(text))
    if any(coverage(each, claim) >= _NAMED for each in unticked) and not re.search(_BOX, claim):
        return "In the source, the box beside this is empty."
    label = None if sentence.row else _LABEL.match(text)
    for heading in filter(None, (sentence.heading.rpartition(" › ")[2], label and label[1])):
        if coverage(heading, claim) < 1 and _disowns(heading) and not _disowns_too(claim):
            return f"The source has this under {shown(heading)}."
    if sequel and len(sequel) < len(text) and _odds(sequel, _DENIED) > _PLAINLY:
        return None if _disowns_too(claim) else f"The source goes on: {shown(sequel)}"
    return None


def _disowns(heading: str) -> bool:
    is_untrue = _odds(f"{heading}: {_FACT}", _FACT, heading) < _STILL_HOLDS
    return is_untrue or any(_odds(heading, probe) > _PLAINLY for probe in (_DENIED, _PLANNED))


def _disowns_too(claim: str) -> bool:
    return max(_odds(claim, _DENIED), _odds(claim, _PLANNED)) > 0


def _odds(premise: str, probe: str, sample: str = "") -> float:
    return infer(premise, probe, english=language(sample or premise) == "en").log_odds
