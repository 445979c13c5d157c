"""Plans made with no model, from the topic's own parts."""

from quoth.handoffs import Plan, Question
from quoth.retrieval.queries import parts, questions, sentences, short_query, without_remarks

_MAX_PARTS = 8


def plan_from_topic(topic: str, language: str) -> Plan:
    """Ask each part of the topic. All begin with one search, which shows what it is about."""
    whole = without_remarks(topic)
    divided = (list(dict.fromkeys(divide(whole))) for divide in (parts, questions))
    asked = next((each for each in divided if 1 < len(each) <= _MAX_PARTS), [whole])
    queries = (short_query(whole),)
    planned = (Question(heading=_title(each), question=each, queries=queries) for each in asked)
    return Plan(title=_title(whole), language=language, questions=tuple(planned))


def question_from_line(line: str) -> Question:
    """Take the user's question as it stands."""
    return Question(heading=_title(line), question=line, queries=(short_query(line),))


def _title(text: str) -> str:
    """Return the text, or a long one's first sentence if that is short."""
    line = " ".join(text.split())
    return line if short_query(line) == line else short_query(sentences(line)[0])
