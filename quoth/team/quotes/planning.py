"""Plans made with no model, from the topic's own parts."""

from quoth.handoffs import Plan, Question
from quoth.retrieval.queries import parts, sentences, short_query

_MAX_PARTS = 8


def plan_from_topic(topic: str, language: str) -> Plan:
    """Ask each part of the topic. All begin with one search, which shows what it is about."""
    asked = list(dict.fromkeys(parts(topic)))
    if not 1 < len(asked) <= _MAX_PARTS:
        return Plan(title=_title(topic), language=language, questions=(question_from_line(topic),))
    queries = (short_query(topic),)
    questions = (Question(heading=_title(each), question=each, queries=queries) for each in asked)
    return Plan(title=_title(topic), language=language, questions=tuple(questions))


def question_from_line(line: str) -> Question:
    """Take the user's question as it stands."""
    return Question(heading=_title(line), question=line, queries=(short_query(line),))


def _title(text: str) -> str:
    """Return the text, or a long one's first sentence if that is short."""
    line = " ".join(text.split())
    return line if short_query(line) == line else short_query(sentences(line)[0])
