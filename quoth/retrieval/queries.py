"""Reading what a person asked: its parts, the things that it lists, its names and keywords."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from quoth.retrieval.relevance import surprisal
from quoth.text.language import language_of
from quoth.text.sentences import sentence_spans
from quoth.text.terms import CJK, STOP_WORDS

_MAX_QUERY_CHARACTERS = 200
_MAX_KEYWORDS = 12
_MAX_FACETS = 10
_A_STORY = 7
_A_REMARK = 7
"""Characters, in a script without spaces."""

_ASKING = (
    r"wh(?:at|o|om|ose|ich|en|ere|y|ether)|how|w(?:as|er|ie|o|ann|arum|elche\w?)"
    r"|¿?(?:qué|quién|cómo|cuál\w*|cuándo|cuánt\w+|dónde)|qu(?:el\w*|i|and)|comment|combien|pourquoi"
)
_AUXILIARY = "is|are|do|does|did|can|should|must"
_ASKS = re.compile(
    rf"\W*(?:{_ASKING}|{_AUXILIARY})\b|.*(?:什么|怎|如何|哪|多[少久]|[吗几]|(.)[不没]\1)", re.I
)
_ASKS_WITHIN = re.compile(
    rf"^(?:Explain|Tell me|Describe) (?:{_ASKING})\b|\b(?:{_ASKING}) (?:{_AUXILIARY})\b"
)
_TYPED_COMMA = r"(?<=[\u3400-\u9fff]) +(?=[\u3400-\u9fff])"
"""Chinese has no spaces between its words, so one stands for a comma."""
_NEXT_QUESTION = re.compile(
    rf"(?:,? (?:and|und|y|et)|[,:;]) (?=(?:{_ASKING})\b|\w+ (?:{_ASKING}) \w+ (?:{_AUXILIARY})\b)"
    rf"|(?:, and|[,:;]) (?=(?:{_AUXILIARY})\b)|[，；]|{_TYPED_COMMA}"
)
_PAIRING = re.compile(r"[和或与]|\s(?:and|or|vs\.?|versus|und|oder|y|et|ou)\s")
_JOINT = re.compile(rf"[,:;，、：]|{_PAIRING.pattern}")
_NEXT_ITEM = re.compile(r", (?:and |und |y |et )?| (?:and|und|y|et) (?!.*, )|、|和(?!.*、)")
_ALTERNATIVE = re.compile(r"\s(?:or|vs\.?|versus|oder|ou)\s|或|还是")
_OWN_STORY = re.compile(r"(?:I|My|We|Our)\b(?!.*\b(?:need|want|like|know|wonder))")
_OF_DOCUMENTS = re.compile(
    r"\b(?:main|key|important|point|finding|takeaway|idea|conclusion|summar\w+|overview|tl|dr|tldr|"
    r"content|say|give|tell|please|document|doc|file|folder|page|paper|article|report|text|note|"
    r"source|pdf)s?\b|\S+\.(?:md|txt|pdf|docx|html)\b|总结|概括|主要|内容|要点|结论|文[档件章]|这[些个篇份]|一下|[的请]",
    re.IGNORECASE,
)
_OF_FORM = re.compile(
    r"\b(?:keep|short|brief\w*|plain|simple|language|english|under|word|sentence|line|just|only|"
    r"answer|table|bullet|step|command|example|cite|quote|explain|compare|need|thank)s?\b",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"[(（][^()（）]*[)）]|`[^`]*`")
_WHOSE = re.compile(r" (?:FY ?)?(?:19|20)\d\d\b")
"""What follows a name, as in "Harwick 2021 revenue"."""
_TOKEN = re.compile(r"(?:--?|\.)?\w(?:[\w.+#=-]*[\w+#])?")
_CONTRACTION = re.compile(r"\b[a-z]{1,8}n['’]t\b|['’](?:s|re|ve|ll|d|m)\b", re.IGNORECASE)
_YEAR = re.compile(r"(\b(?:since|after|before|until|from|by) )?(?<![\d._$-])((?:19|20)\d\d)(?!\d)")
_CODE = re.compile(r"^--\w|\w_\w|[a-z]{2}\.[a-z]{3}|^[A-Z]+-?(?!(?:19|20)\d\d$)\d{4,}$")


def sentences(text: str) -> list[str]:
    """A question mark ends a sentence even before a small letter, as people type."""
    whole = (text[start:end] for start, end in sentence_spans(text))
    return [each for sentence in whole for each in re.split(r"(?<=\w\?) +", sentence)]


def without_remarks(topic: str) -> str:
    """Return the topic, less any closing sentences that only say how to answer."""
    for sentence in takewhile(_is_remark, sentences(topic)[:0:-1]):
        topic = topic.rpartition(sentence)[0].rstrip()
    return topic


def questions(topic: str) -> list[str]:
    """Return what the topic asks. What comes before the first question is only background."""
    found = sentences(topic)
    asking = [at for at, each in enumerate(found) if each.endswith(("?", "？"))]
    found = found[min(asking, default=0) :]
    wanted = [
        each
        for at, each in enumerate(found)
        if is_question(each) or not (_OWN_STORY.match(each) or (at and _is_remark(each)))
    ]
    return [question for each in wanted or found for question in _questions_in(each)]


def parts(topic: str) -> list[str]:
    """Return all that needs an answer of its own: each question, or each item that one lists."""
    return [item for question in questions(topic) for item in items(question)]


def opening(topic: str) -> str:
    """Return the topic up to the end of its first question, or of a list's first item.

    That is where its subject is named, unless only the list's later items name anything.
    """
    first = "".join(questions(topic)[:1]) or topic
    before, item = topic.partition(first)[0], items(first)[0]
    short = before + "".join(first.partition(item)[:2])
    return short if names(short) else before + first


def items(question: str) -> list[str]:
    """Return the things that a question lists. Names and alternatives are one comparison."""
    *lead, listed = re.split(": |：", question, maxsplit=1)
    joints = _outside_brackets(_NEXT_ITEM, listed)
    edges = (0, *(edge for joint in joints for edge in joint.span()), len(listed))
    found = [listed[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    is_list = len(found) >= (2 if lead else 3) and any(it[0][0] in ",、" for it in joints)
    if not is_list or _ALTERNATIVE.search(found[-1]) or not all(map(str.strip, found)):
        return [question]
    named = {*names(question)}
    is_clause = any(
        _ASKS.match(each) or not keywords(each)
        for each in found[1 : -1 if " and " in listed else None]
    )
    is_of_names = sum(named.issuperset(keywords(each)) for each in found) > bool(lead)
    return [question] if is_of_names or (is_clause and not lead) else found


def request(text: str) -> str:
    """Return what the text asks, without the story that leads up to it."""
    asked = " ".join(questions(text)) or text
    story, *rest = _NEXT_QUESTION.split(asked, maxsplit=1)
    is_story = rest and len(story.split()) >= _A_STORY and not is_question(story)
    return rest[0] if is_story and asked[len(story)] == "," and is_question(rest[0]) else asked


def _is_remark(sentence: str) -> bool:
    """Say whether it speaks of the answer's form, and has next to nothing else."""
    own = matter(sentence)
    rest = [word for word in own if not word.isdecimal()]
    is_slight = not (rest[1:] or CJK.search("".join(rest)[_A_REMARK:]))
    return is_slight and own != keywords(sentence) and not is_question(sentence)


def is_question(text: str) -> bool:
    return text.endswith(("?", "？")) or bool(_ASKS.match(text))


def _questions_in(sentence: str) -> list[str]:
    """Cut only between two clauses that each ask, and each have something to ask about."""
    found: list[str] = []
    start = clause = 0
    asks = False
    joints = _outside_brackets(_NEXT_QUESTION, sentence)
    for at, joint in enumerate(joints):
        before = sentence[clause : joint.start()]
        asks = asks or bool(_ASKS.match(before) or _ASKS_WITHIN.search(before))
        asks = asks or ":" in sentence[: joint.start()] or joint.group() == ", and "
        clause = joint.end()
        following = sentence[clause : joints[at + 1].start() if joints[at + 1 :] else None]
        goes_on_asking = not CJK.search(following) or _ASKS.match(following)
        if asks and goes_on_asking and (keywords(following) or " " in following):
            found.append(sentence[start : joint.start()])
            start = clause
    return [each for each in (*found, sentence[start:]) if found or keywords(each)]


def _outside_brackets(joint: re.Pattern[str], text: str) -> list[re.Match[str]]:
    return list(joint.finditer(_BRACKETED.sub(lambda it: "_" * len(it[0]), text)))


def facets(text: str) -> list[str]:
    """Return the things that the text lists or compares, if there are several."""
    found = [part for each in sentences(text) for part in _JOINT.split(each) if keywords(part)]
    return found if 1 < len(found) <= _MAX_FACETS else []


def paired(text: str) -> list[tuple[str, str]]:
    """Return the keywords that stand on either side of an "and", an "or" or a "vs"."""
    sides = [keywords(each) for each in _PAIRING.split(text)]
    return [(one[-1], it) for one, other in pairwise(sides) if one for it in other[:2]]


def keywords(text: str) -> list[str]:
    """Return the words that carry meaning, as written. "US" and "vitamin A" keep their capitals."""
    tokens = _TOKEN.findall(CJK.sub(r" \g<0> ", _CONTRACTION.sub("", text)))
    return [
        token
        for at, token in enumerate(tokens)
        if token.casefold() not in STOP_WORDS or (at and token.isupper() and token != "I")
    ]


def matter(text: str) -> list[str]:
    """Return the keywords, less those for documents and for the form of the answer."""
    return _OF_FORM.sub("", _OF_DOCUMENTS.sub("", " ".join(keywords(text)))).split()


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
            is_unit = len(word) < 4 and re.search(rf"\d {re.escape(word)}\b", sentence)
            if not is_unit and (capital or is_code(word) or word[1:] != word[1:].lower()):
                found.append(word)
    return list(dict.fromkeys(found))


def proper_names(text: str) -> list[str]:
    """Return the names, and the opening word too if it has a capital wherever it stands."""
    first = [word for word in keywords(text)[:1] if text.startswith(word) and word.istitle()]
    named = (word for word in first if is_name(word) or _WHOSE.match(text, len(word)))
    return list(dict.fromkeys((*named, *names(text))))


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
