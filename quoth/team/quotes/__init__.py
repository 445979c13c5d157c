"""Quote mode's editor: a plan from the topic's own parts, and an answer in the sources' words."""

from quoth.team.quotes.digest import Digest, digest, in_full, reply
from quoth.team.quotes.planning import plan_from_topic, question_from_line

__all__ = ["Digest", "digest", "in_full", "plan_from_topic", "question_from_line", "reply"]
