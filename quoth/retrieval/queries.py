"""Turning what a person wrote into what a search engine and a ranker want."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from quoth.text.terms import CJK, STOP_WORDS, terms, words

_MAX_QUERY_CHARACTERS = 200
_MAX_KEYWORDS = 12
_MAX_NAMES = 3
_MAX_FACETS = 6
_MAX_TERMS = 60
_SHORTEST_CLIPPED_NAME = 6

# Words of conversation, which say how a thing is asked and not what is asked.
_CHATTER = STOP_WORDS | frozenset(
    re.findall(
        r"\S+",
        """
        actually after again against all already also always am another any anymore anyone
        anything aren basically because before being best better between both cannot compare
        compared comparing comparison couldn d describe didn differ difference differences differs
        doesn doing don done during each either else even ever every everything exactly explain
        find forever get gets getting give go goes going good got happen happening happens hasn
        haven having he hello help her here hi his however instead isn just keep keeps kind know
        let lets like ll look looking lot m make makes making many may maybe mean means might more
        most much must need needed needs no not now often once one ones only other others over
        overview own pick please pretty quite rather re really same say seem seems she shouldn
        since some somehow someone something sometimes still stuff such summarise summarize sure
        take takes tell tend tends thanks thing things think though too tried try trying understand
        until use used uses using ve very want wanted wants wasn way ways well whether while whom
        whose without won wonder wondering work works wouldn wrong yet
        """,
    )
)
_CHINESE_CHATTER = re.compile(
    "[应该]*(?:怎么[样做办]?|怎样|如何)|[为是有用做]*(?:什么|哪[些里个])|应该|是否|请问|可以|需要|"
    "不想|以及|还是|一下|一直|区别|我们?|(?<!目)的|[吗呢吧又把]"
)
_CLAUSE_END = re.compile(r"[.?!;:]+(?:\s+|$)|[。？！；：\n]+|,\s+(?:(?:and|but|so)\s|(?=how|wh))")
_JOINT = re.compile(
    r",|\s(?:and|or|vs\.?|versus)\s|[，、和或]|(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])"
)
_OF_DOCUMENTS = re.compile(
    r"\b(?:main|key|important|major|point|finding|takeaway|idea|conclusion|summary|content|say|"
    r"document|doc|file|folder|page|paper|article|report|text|note|source|pdf)s?\b"
    r"|总结|概括|主要|内容|要点|结论|文[档件章]|这[些个篇份]",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"(?:--?|\.)?\w(?:[\w.+#=-]*[\w+#])?|[^\w\s\"“”'’]")
_SETTING = re.compile(r"\b(?:in|on|with|does|do)\s+(\w+)")
_POSSESSIVE = re.compile(r"['’](?:s|t|re|ve|ll|d|m)\b", re.IGNORECASE)


def clauses(text: str) -> list[str]:
    """Return the sentences and main clauses that ask about something."""
    return [clause.strip() for clause in _CLAUSE_END.split(text) if keywords(clause)]


def facets(text: str) -> list[str]:
    """Return the things that the text lists or the clauses that it joins, if there are several."""
    found = [part for clause in clauses(text) for part in _JOINT.split(clause) if keywords(part)]
    return found if 1 < len(found) <= _MAX_FACETS else []


def phrases(text: str) -> list[list[str]]:
    """Return each unbroken run of words that carry meaning, as written."""
    plain = _CHINESE_CHATTER.sub(" , ", CJK.sub(r" \g<0> ", _POSSESSIVE.sub("", text)))
    runs: list[list[str]] = [[]]
    for token in _TOKEN.findall(plain):
        if _is_keyword(token):
            runs[-1].append(token)
        elif runs[-1]:
            runs.append([])
    return [run for run in runs if run]


def keywords(text: str) -> list[str]:
    return [word for phrase in phrases(text) for word in phrase]


def is_open_ended(text: str) -> bool:
    """Say whether the text asks for whatever some documents hold, as "the main points" does."""
    return not _OF_DOCUMENTS.sub("", " ".join(keywords(text))).strip()


def query_terms(text: str) -> list[str]:
    """Return the terms to match, which for a text of nothing but small talk are all of them."""
    return terms(" ".join(keywords(text))) or terms(text)


def spellings(text: str, known: Collection[str], *, compounds: bool = True) -> list[set[str]]:
    """Return the text's terms, each with the `known` terms that spell it otherwise.

    People clip long names ("enviro") and split compounds ("work flow"), and titles do not.
    """
    found = [
        {term, *(other for other in known if _is_clipping(term, other))}
        for term, _ in Counter(query_terms(text)).most_common(_MAX_TERMS)
    ]
    joined = (term for pair in pairwise(words(text)) for term in terms("".join(pair)))
    return found + [{term} for term in joined if compounds and term in known and term.isascii()]


def short_query(text: str) -> str:
    """Return a short text as it is, and a long one's weightiest keywords in their order."""
    line = " ".join(text.split())
    if len(line) <= _MAX_QUERY_CHARACTERS:
        return line
    return keyword_query(line) or line[:_MAX_QUERY_CHARACTERS]


def keyword_query(text: str) -> str:
    """Return the text's keywords, each once. If they are many, names and repeated words stay."""
    found = keywords(text)
    counts = Counter(word.casefold() for word in found)
    distinct = list({word.casefold(): word for word in reversed(found)}.values())
    distinct.sort(key=found.index)
    named = set(names(text))
    weightiest = sorted(distinct, key=lambda word: -counts[word.casefold()] - (word in named))
    kept = set(weightiest[:_MAX_KEYWORDS])
    return " ".join(word for word in distinct if word in kept)[:_MAX_QUERY_CHARACTERS]


def names(text: str) -> list[str]:
    """Return the words that are written as names: with a capital in mid-sentence, or as code."""
    found = []
    for clause in _CLAUSE_END.split(text):
        own = keywords(clause)
        titled = len(own) > 2 and all(word[0].isupper() for word in own)
        for word in own:
            opens = clause.lstrip().startswith(word) and not CJK.search(clause)
            capital = word[0].isupper() and not opens and not titled
            if capital or is_identifier(word) or (word[1:] != word[1:].lower()):
                found.append(word)
    return list(dict.fromkeys(found))


def subject(text: str) -> list[str]:
    """Return the few words that say what the text is about, which every query should keep."""
    alone = {phrase[0] for phrase in phrases(text) if len(phrase) == 1}
    settings = [word for word in _SETTING.findall(text) if word in alone]
    opening = [word for word in keywords(text)[:1] if text.startswith(word) and word.istitle()]
    opening = [word for word in opening if not word.endswith("ing")]
    named = names(text)[:_MAX_NAMES] or opening
    return list(dict.fromkeys((*named, *([] if opening else settings[:1]))))


def is_identifier(word: str) -> bool:
    """Say whether the word is spelt as only a program would spell it."""
    return bool(re.search(r"^--\w|\w_\w|[a-z]{2}\.[a-z]{3}", word))


def _is_clipping(term: str, other: str) -> bool:
    return len(term) >= _SHORTEST_CLIPPED_NAME and other.startswith(term)


def _is_keyword(token: str) -> bool:
    acronym = len(token) > 1 and token.isupper() and token not in ("AND", "OR", "VS")
    lone_character = len(token) == 1 and CJK.match(token)
    return (
        any(map(str.isalnum, token))
        and not lone_character
        and (acronym or token.casefold() not in _CHATTER)
    )
