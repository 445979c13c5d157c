import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.retrieval.queries import keyword_query, short_query
from quoth.team.quotes import plan_from_topic


@pytest.mark.parametrize(
    ("topic", "sides"),
    [
        ("gas vs electric kilns", ["gas", "electric"]),
        (
            "stoneware, porcelain or earthenware: which for mugs?",
            ["stoneware", "porcelain", "earthenware"],
        ),
        ("How do firings differ between Raku and Anagama?", ["Raku", "Anagama"]),
    ],
)
def test_each_thing_compared_gets_its_own_question(topic, sides):
    questions = plan_from_topic(topic, "en").questions
    assert [question.heading for question in questions] == sides
    assert all(question.heading in question.queries[0] for question in questions)


def test_a_turn_of_phrase_is_not_a_comparison():
    assert len(plan_from_topic("firing pots without cracks or bubbles", "en").questions) == 1


def test_a_search_leaves_out_small_talk_and_keeps_code():
    asked = "I really want to know what the --slow-ramp of kiln.conf does, please"
    assert keyword_query(asked) == "--slow-ramp kiln.conf"


def test_a_long_topic_gives_a_short_query_that_keeps_its_names():
    query = short_query(" ".join(f"word{n}" for n in range(900)) + " in a Brenner kiln")
    assert len(query) <= 200 and "Brenner" in query


@given(st.text("ab Z,.?-_窑的 or vs", min_size=1).filter(str.strip))
def test_any_topic_gives_something_to_search_for(topic):
    assert all(
        all(each.queries) and each.queries for each in plan_from_topic(topic, "en").questions
    )
