"""Reading what a person asked: its parts, the things that it lists, its names and keywords."""

import re
from collections import Counter

from quoth.retrieval.relevance import surprisal
from quoth.text.language import language_of
from quoth.text.sentences import sentence_spans
from quoth.text.terms import CJK, STOP_WORDS

_MAX_QUERY_CHARACTERS = 200
_MAX_KEYWORDS = 12
_MAX_FACETS = 10
_A_STORY = 7

_ASKING = (
    r"wh(?:at|o|om|ose|ich|en|ere|y|ether)|how|w(?:as|er|ie|o|ann|arum|elche\w?)"
    r"|¿?(?:qué|quién|cómo|cuál\w*|cuándo|cuánt\w+|dónde)|qu(?:el\w*|i|and)|comment|combien|pourquoi"
)
_AUXILIARY = "is|are|do|does|did|can|should"
_ASKS = re.compile(
    rf"\W*(?:{_ASKING}|{_AUXILIARY})\b|.*(?:什么|怎|如何|哪|多[少久]|[吗几]|(.)[不没]\1)", re.I
)
_TYPED_COMMA = r"(?<=[\u3400-\u9fff]) +(?=[\u3400-\u9fff])"
"""Chinese has no spaces between its words, so one stands for a comma."""
_NEXT_QUESTION = re.compile(
    rf"(?:,? (?:and|und|y|et)|[,:;]) (?=(?:{_ASKING})\b)"
    rf"|(?:, and|[,:;]) (?=(?:{_AUXILIARY})\b)|[，；]|{_TYPED_COMMA}"
)
_JOINT = re.compile(r"[,:;，、：和或与]|\s(?:and|or|vs\.?|versus|und|oder|y|et|ou)\s")
_OF_DOCUMENTS = re.compile(
    r"\b(?:main|key|important|point|finding|takeaway|idea|conclusion|summar\w+|overview|tl|dr|tldr|"
    r"content|say|give|tell|please|document|doc|file|folder|page|paper|article|report|text|note|"
    r"source|pdf)s?\b|\S+\.(?:md|txt|pdf|docx|html)\b|总结|概括|主要|内容|要点|结论|文[档件章]|这[些个篇份]|一下|[的请]",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"(?:--?|\.)?\w(?:[\w.+#=-]*[\w+#])?")
_CONTRACTION = re.compile(r"\b[a-z]{1,8}n['’]t\b|['’](?:s|re|ve|ll|d|m)\b", re.IGNORECASE)
_YEAR = re.compile(r"(\b(?:since|after|before|until|from|by) )?(?<![\d._$-])((?:19|20)\d\d)(?!\d)")
_CODE = re.compile(r"^--\w|\w_\w|[a-z]{2}\.[a-z]{3}|^[A-Z]+-?(?!(?:19|20)\d\d$)\d{4,}$")


def sentences(text: str) -> list[str]:
    """A question mark ends a sentence even before a small letter, as people type."""
    whole = (text[start:end] for start, end in sentence_spans(text))
    return [each for sentence in whole for each in re.split(r"(?<=\w\?) +", sentence)]


def parts(topic: str) -> list[str]:
    """Return the questions that the topic asks. What comes before the first is only background."""
    found = sentences(topic)
    asking = [at for at, each in enumerate(found) if each.endswith(("?", "？"))]
    return [part for each in found[min(asking, default=0) :] for part in _questions_in(each)]


def request(text: str) -> str:
    """Return what the text asks, without the story that leads up to it."""
    asked = " ".join(parts(text)) or text
    story, *rest = _NEXT_QUESTION.split(asked, maxsplit=1)
    is_story = rest and len(story.split()) >= _A_STORY and not is_question(story)
    return rest[0] if is_story and asked[len(story)] == "," and is_question(rest[0]) else asked


def is_question(text: str) -> bool:
    return text.endswith(("?", "？")) or bool(_ASKS.match(text))


def _questions_in(sentence: str) -> list[str]:
    """Cut only between two clauses that each ask, and each have something to ask about."""
    found: list[str] = []
    start = clause = 0
    asks = False
    joints = list(_NEXT_QUESTION.finditer(sentence))
    for at, joint in enumerate(joints):
        before = sentence[clause : joint.start()]
        asks = asks or bool(_ASKS.match(before)) or ":" in sentence[: joint.start()]
        clause = joint.end()
        following = sentence[clause : joints[at + 1].start() if joints[at + 1 :] else None]
        if asks and keywords(following) and _ASKS.match(following):
            found.append(sentence[start : joint.start()])
            start = clause
    return [each for each in (*found, sentence[start:]) if keywords(each)]


def facets(text: str) -> list[str]:
    """Return the things that the text lists or compares, if there are several."""
    found = [part for each in sentences(text) for part in _JOINT.split(each) if keywords(part)]
    return found if 1 < len(found) <= _MAX_FACETS else []


def keywords(text: str) -> list[str]:
    """Return the words that carry meaning, as written. "US" and "vitamin A" keep their capitals."""
    tokens = _TOKEN.findall(CJK.sub(r" \g<0> ", _CONTRACTION.sub("", text)))
    return [
        token
        for at, token in enumerate(tokens)
        if token.casefold() not in STOP_WORDS or (at and token.isupper() and token != "I")
    ]


def names(text: str) -> list[str]:
    """Return the words that are written as names: with a capital in mid-sentence, or as code."""
    found = []
    for sentence in sentences(text):
        own = keywords(sentence)
        titled = (
            len(own) > 3
            and not CJK.search(sentence)
            and not any(it.islower() for it in sentence.split() if it[3:])
        )
        for word in own:
            opens = sentence.lstrip("¿¡\"“'(").startswith(word) and not CJK.search(sentence)
            capital = word[0].isupper() and not opens and not titled
            if capital or is_code(word) or (word[1:] != word[1:].lower()):
                found.append(word)
    return list(dict.fromkeys(found))


def proper_names(text: str) -> list[str]:
    """Return the names, and the opening word too if it has a capital wherever it stands."""
    opening = [word for word in keywords(text)[:1] if text.startswith(word) and word.istitle()]
    return list(dict.fromkeys((*filter(is_name, opening), *names(text))))


def sure_names(text: str) -> list[str]:
    """Return the proper names, less those that may be only nouns: German gives each a capital."""
    return [name for name in proper_names(text) if not name.istitle() or language_of(text) != "de"]


def is_name(word: str) -> bool:
    """Say whether the word is usually written with a capital."""
    return surprisal(word.lower()) > surprisal(word.capitalize()) + 1


def is_code(word: str) -> bool:
    """Say whether the word is spelt as only a program or a register would spell it."""
    return bool(_CODE.search(word))


def years(text: str, *, spans: bool = False) -> set[str]:
    """Return the years that the text is about. One that only bounds a span of time is not."""
    return {year for bound, year in _YEAR.findall(text) if spans or not bound}


def is_open_ended(text: str) -> bool:
    """Say whether the text asks for whatever some documents hold, as "the main points" does."""
    return not _OF_DOCUMENTS.sub("", " ".join(keywords(text))).strip()


def short_query(text: str) -> str:
    """Return a short text as it is, and a long one's names and rarest words in their order."""
    line = " ".join(text.split())
    if len(line) <= _MAX_QUERY_CHARACTERS:
        return line
    found, named = keywords(line), set(names(line))
    counts = Counter(word.casefold() for word in found)
    distinct = list(dict.fromkeys(found))
    weightiest = sorted(
        distinct, key=lambda word: (-counts[word.casefold()] - (word in named), -surprisal(word))
    )
    kept = set(weightiest[:_MAX_KEYWORDS])
    return (" ".join(word for word in distinct if word in kept) or line)[:_MAX_QUERY_CHARACTERS]
