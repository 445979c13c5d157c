"""Plans made with no model, from the topic's own parts."""

import re
from collections.abc import Iterable, Sequence

from quoth.handoffs import Plan, Question
from quoth.retrieval.queries import (
    clauses,
    keyword_query,
    keywords,
    names,
    phrases,
    short_query,
    subject,
)

_MAX_QUERIES = 5
_MAX_ALTERNATIVES = 4
_PHRASES_SEARCHED = 2
_LONGEST_COMPARISON = 400
_WORD = r"\w[\w+#-]*"
_VERSUS = re.compile(rf"(?<![\w+#-])({_WORD}) (?:vs\.?|versus) ({_WORD})", re.IGNORECASE)
_CHOICE = re.compile(rf"(?<![\w+#-])((?:{_WORD}, )*{_WORD}),? or ({_WORD})")
_COMPARING = re.compile(r"differ|against|compar|区别|比较|对比|不同", re.IGNORECASE)


def plan_from_topic(topic: str, language: str) -> Plan:
    """Ask one question for each thing compared, or else the topic itself in several ways."""
    sides = _alternatives(topic)
    questions = [_side(side, sides, topic) for side in sides] or [_whole(topic)]
    return Plan(title=_title(topic), language=language, questions=tuple(questions))


def question_from_line(line: str) -> Question:
    """Take the user's question as it stands."""
    return Question(heading=_title(line), question=line, queries=(short_query(line),))


def _title(text: str) -> str:
    """Return the text, or a long one's first sentence if that is short."""
    line = " ".join(text.split())
    if short_query(line) != line:
        line = short_query(next(iter(clauses(line)), line))
    return line


def _alternatives(topic: str) -> list[str]:
    if len(topic) > _LONGEST_COMPARISON:
        return []
    named = names(topic)
    sides = named[-2:] if _COMPARING.search(topic) else []
    if versus := _VERSUS.search(topic):
        sides = list(versus.groups())
    elif choice := _CHOICE.search(topic):
        listed = [*choice[1].split(", "), choice[2]]
        # Two plain words around "or" are more often a turn of phrase than a choice.
        if len(listed) > 2 or set(listed) <= set(named):
            sides = listed
    sides = list(dict.fromkeys(side for side in sides if keywords(side)))
    return sides if 1 < len(sides) <= _MAX_ALTERNATIVES else []


def _side(side: str, sides: Sequence[str], topic: str) -> Question:
    about = [side, *(word for word in subject(topic) if word not in sides)]
    rest = [word for word in keywords(topic) if word not in sides]
    searches = [[side, *rest], *([*about, *phrase] for phrase in _longest(topic, sides)[:1])]
    return Question(
        heading=side,
        question=f"{side}: {' '.join(dict.fromkeys(rest))}" if rest else side,
        queries=_queries(searches),
    )


def _whole(topic: str) -> Question:
    about = subject(topic)
    searches = [
        keywords(topic),
        *([*about, *phrase] for phrase in _longest(topic, about)[:_PHRASES_SEARCHED]),
        *([*about, *keywords(clause)] for clause in clauses(topic)),
    ]
    queries = _queries(searches) or (short_query(topic),)
    return Question(heading=_title(topic), question=topic, queries=queries)


def _longest(topic: str, left_out: Sequence[str]) -> list[list[str]]:
    """Return the topic's phrases, longest first. A short query finds the page with that title."""
    trimmed = ([word for word in phrase if word not in left_out] for phrase in phrases(topic))
    return sorted(filter(None, trimmed), key=lambda phrase: -len(phrase))


def _queries(searches: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """Return the searches that differ in their words. One word alone finds too much."""
    queries = [keyword_query(" ".join(words)) for words in searches]
    distinct = {frozenset(query.split()): query for query in reversed(queries)}
    kept = [query for query in dict.fromkeys(queries) if query in distinct.values()]
    return tuple(filter(None, kept[:1] + [q for q in kept[1:] if " " in q]))[:_MAX_QUERIES]
