"""Changes of wording to which an entailment model is blind.

It takes "Employers with 50 staff must" to say that employers must, and "prosecutors said" to say
nothing. So the words that set such limits are listed, in English, German and Chinese. They can
only withhold support, and only where no chat model has read the claim.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from quoth.checking.spelling import shown
from quoth.text.terms import CJK, coverage, terms


def _words(spaced: str, unspaced: str) -> re.Pattern[str]:
    """Compile alternatives, which are separated by spaces. An underscore stands for a space."""
    spaced, unspaced = ("|".join(each.split()).replace("_", " ") for each in (spaced, unspaced))
    return re.compile(rf"\b(?:{spaced})\b|{unspaced}", re.IGNORECASE)


class Marker(NamedTuple):
    """If one text has any of `words`, the other needs one of them too, or one of `akin`."""

    words: re.Pattern[str]
    akin: re.Pattern[str]
    opens_clause: bool = False
    """Whether what follows the word is the limit, which a claim may keep in any way."""

    def only_in(self, text: str, other: str) -> list[re.Match[str]]:
        is_shared = self.words.search(other) or self.akin.search(other)
        return [] if is_shared else list(self.words.finditer(text))


NEGATION = _words(r"not(?!_only) cannot never nicht(?!_nur)", "并?不(?![同但仅过如断少到足]) 没有?")
DOWNWARD = _words(
    r"los[est]\w* f[ae]ll\w* dr[oa]p\w* down\w* declin\w+ decreas\w+ shr[aiu]nk\w* contract\w*"
    r" deficit below minus negative less lower\w* reduc\w+ cut outflows? used \w*verl[ou]\w+ sank",
    "[亏损降跌减负] 零下",
)
_MUST = _words(
    r"must shall requir\w+ ha(?:ve|s)_to oblig\w+ mandatory compulsory muss müssen verpflichtet",
    "必须 应当 须",
)
_SHOULD = _words(
    r"(?<!^)should ought recommend\w* advis\w+ encourag\w+ sollten? empf\w+", "建议 推荐 宜"
)
_MAY = _words(r"(?-i:may|MAY)(?!_not) optional\w* darf dürfen kann können", "可以")
_TIMES = r"(?:twice|\w+_times|(?:zwei|drei|vier)mal)"

LIMITS = {
    "speaker": Marker(
        _words(
            r"said says? told according_to claim(?:ed|s_that) alleg\w+ argue[sd] contend\w*"
            r" (?:claim|maintain|report|state|believe?|assert|suggest|think)(?:s|e?d)?_that"
            r" insist\w+ testified"
            r" reportedly rumou?r\w* accus\w+ behaupte\w+ sagte? laut zufolge angeblich",
            "(?<![名简俗对职暂])称(?![为作]) 表示 网传 据说 传言 认为 指控",
        ),
        _words(
            r"claim\w* argu\w+ report\w* stat(?:e[sd]|ing) believ\w+ assert\w* testi\w+ holds?"
            r" suggest\w* think\w* advertis\w+ den[iy]\w+ view\w* describ\w+ call\w* announc\w+"
            r" attribut\w+ blam\w+ warn\w* estimat\w+ expect\w* maintain\w* consider\w* saying"
            r" found confirm\w+ wirft vorw\w+ erklär\w+ angaben",
            "[说指据] 主张 回应",
        ),
    ),
    "condition": Marker(
        _words(
            r"if unless except(?:ing)? provided(?=_th[ae])"
            r" subject_to as_long_as (?<!,_)when(?!_\w+ing)"
            r" excluding apart_from only_(?:at|in|for|after|where|with)"
            r" wenn falls sofern außer nur_(?:bei|für|mit|in)"
            r" ^(?:among|in|for|bei)_(?!example|instance|addition|fact|general|order|th[ei]s?\b)"
            r"(?=(?-i:[a-z])[^,]{2,60},)",
            "如果 若 除非? 只有 仅[在限当] ^在(?=[^,]{2,20}[中下],)",
        ),
        _words(
            r"only where whenever once provided assuming pending condition\w* depend\w* otherwise"
            " default other_than apart case nur beim",
            "[时才] 的话",
        ),
        opens_clause=True,
    ),
    "time": Marker(
        _words(
            r"^until ^before ^prior_to initially originally formerly at_first"
            r" first_(?:said|reported) ^bis zunächst ursprünglich",
            "最初 此前 原[先本定]",
        ),
        _words(
            r"until before prior from.*_to earlier once first since initial original previous\w*"
            " former bis vor von.*_auf",
            "[由从原曾] 起初",
        ),
    ),
    "doubt": Marker(
        _words(
            r"(?-i:may)(?!_not) might could(?!_not) possibly perhaps probably likely sometimes"
            r" (?:appear|seem)s_to könnten? möglicherweise vermutlich wahrscheinlich",
            "(?<!不)可能 也许 或许 有时",
        ),
        _words(
            r"can\w* possib\w+ potential\w* risk\w* some\w* suggest\w* appears? seems? allow\w*"
            r" able permit\w* optional\w* up_to expect\w* lets? entitled should no not kann können",
            "[可能] 有些",
        ),
    ),
}
ADDITIONS = {
    "dose": Marker(
        _words(rf"{_TIMES}_(?:daily|a_day|per_day|täglich) (?:each|per|every)_dose", "每次"),
        _words(r"[btq]\.?i\.?d every_\w+_hours q\d+h morning", "每.{1,3}小时"),
    ),
    "cause": Marker(
        _words(r"(?:show|prove|demonstrate)[sdn]?(?:ed)?_that causes verursacht", "导致 证明"),
        _words(
            r"show\w* prov\w+ found caus\w+ because due result\w* le[ad]+s?_to from by after so"
            r" mak\w+ trigger\w* will attribut\w+ wegen durch weil",
            "[因由使致造引]",
        ),
    ),
}
_CLAUSE_END = re.compile(
    r"[,:]\s|[。;()—]|\.$|\b(?:but|and|while|whereas|because|although|which|und|aber)\b"
)
_JOINED = re.compile(
    r"(?:\b(?:(?P<both>and|und)|or|oder)\b|(?P<all>并且|[且和并])|或者?) ?(?=(?P<next>.{1,16}))"
)
_TOKEN = re.compile(rf"{CJK.pattern.rstrip('+')}|[^\W\u3040-\ud7af]+(?:[.,]\d+)*")
_MOST = 0.5


def lost_limits(claim: str, source: str) -> Iterator[str]:
    for name, limit in LIMITS.items():
        for word in limit.only_in(source, claim):
            rest = _CLAUSE_END.split(source[word.end() :])[0]
            if limit.opens_clause and coverage(rest, claim) < _MOST:
                yield f"It leaves out the source's {shown(word[0] + rest)}."
            elif not limit.opens_clause and (name != "doubt" or coverage(rest, claim) > 0):
                yield f"It leaves out the source's {shown(word[0])}."


def added_force(claim: str, source: str, context: str) -> Iterator[str]:
    for addition in ADDITIONS.values():
        for word in addition.only_in(claim, context):
            yield f"It adds {shown(word[0])}, which the source does not say."
    ours, theirs = (
        {kind: verb[0] for kind in (_MUST, _SHOULD, _MAY) if (verb := kind.search(text))}
        for text in (claim, source)
    )
    is_weak = _MUST in theirs and _MAY in ours and not re.search(r"\b(?:only|no|not)\b", claim)
    if ours and theirs and not ours.keys() & theirs.keys() and (_MUST in ours or is_weak):
        said, meant = (next(iter(each.values())) for each in (ours, theirs))
        yield f"It says {shown(said)} where the source has {shown(meant)}."
    joints = {it["next"]: it for it in _JOINED.finditer(source)}
    for joint in _JOINED.finditer(claim):
        other = joints.get(joint["next"])
        if other and bool(joint["both"] or joint["all"]) != bool(other["both"] or other["all"]):
            yield f"It says {shown(joint[0])} where the source has {shown(other[0])}."


def cuts(claim: str, source: str) -> Iterator[str]:
    """Yield the words that the claim has cut out of a clause which it otherwise keeps."""
    ours = [stem for stem, _ in _tokens(claim)]
    known = {stem for stem, _ in _tokens(source)}
    for clause in _CLAUSE_END.split(source):
        tokens = _tokens(clause)
        theirs = [stem for stem, _ in tokens]
        matcher = SequenceMatcher(None, theirs, ours, autojunk=False)
        if sum(block.size for block in matcher.get_matching_blocks()) < max(2, len(theirs) / 3):
            continue
        for _, start, end, first, last in matcher.get_opcodes():
            lost = [word for stem, word in tokens[start:end] if stem not in ours]
            lost = [word for word in lost if word.start() == 0 or not word[0].istitle()]
            new = [stem for stem in ours[first:last] if stem not in known]
            if len(lost) > 2 * len(new):
                yield clause[lost[0].start() : lost[-1].end()]


def _tokens(text: str) -> list[tuple[str, re.Match[str]]]:
    """Return the words that carry meaning, with their stems. In Chinese, each character is one."""
    found = ((" ".join(terms(word[0])), word) for word in _TOKEN.finditer(text))
    return [(stem, word) for stem, word in found if stem and stem not in "的了是在和与也都会"]
