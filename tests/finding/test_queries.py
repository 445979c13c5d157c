import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.retrieval.queries import facets, keywords, short_query
from quoth.team.quotes import plan_from_topic


def asked(topic):
    return [each.question for each in plan_from_topic(topic, "en").questions]


@pytest.mark.parametrize(
    ("topic", "expected"),
    [
        ("When did Ode resign, and who took over?", ["When did Ode resign", "who took over?"]),
        (
            "My kiln is new. How hot does it get? Can it fire porcelain?",
            ["How hot does it get?", "Can it fire porcelain?"],
        ),
        ("How hot is a kiln? Prices.", ["How hot is a kiln?", "Prices."]),
        ("Kilns in brief: price, size and power", ["price", "size", "power"]),
        (
            "What is it, and how is it fired? Plain words please.",
            ["What is it", "how is it fired?"],
        ),
        (
            "I'm teaching a class. Explain how clay shrinks and why it cracks.",
            ["Explain how clay shrinks", "why it cracks."],
        ),
        ("窑炉要烧多久，为什么会开裂？", ["窑炉要烧多久", "为什么会开裂？"]),
    ],
)
def test_each_part_of_a_topic_is_a_question(topic, expected):
    assert asked(topic) == expected


@pytest.mark.parametrize(
    "topic",
    [
        "New York vs Los Angeles rents",
        "type 1 vs type 2 diabetes",
        "Does vitamin D help?",
        "Add search to the table firings(id, kiln, result) and keep it fast",
        "Compare Harwick, Solvane and Elmsworth rents",
        "gas, wood or electric: which kiln is cheapest?",
        "How do I make a will?",
        "If I glaze it twice, will the pot crack?",
        "My kiln is slow. Why might that be?",
    ],
)
def test_one_question_is_asked_and_searched_for_as_it_stands(topic):
    [question] = plan_from_topic(topic, "en").questions
    assert (question.question, question.queries) == (topic, (topic,))


def test_a_comparison_has_whole_sides_and_a_letter_can_be_a_keyword():
    assert facets("New York vs Los Angeles rents") == ["New York", "Los Angeles rents"]
    assert keywords("Does vitamin A help in the US?") == ["vitamin", "A", "help", "US"]


def test_a_long_topic_gives_a_short_query_that_keeps_its_names():
    query = short_query(" ".join(f"word{n}" for n in range(900)) + " in a Brenner kiln")
    assert len(query) <= 200 and "Brenner" in query


@given(st.text("ab Z,.?-_窑的 or vs", min_size=1).filter(str.strip))
def test_any_topic_gives_something_to_search_for(topic):
    assert all(
        all(each.queries) and each.queries for each in plan_from_topic(topic, "en").questions
    )


def test_a_long_story_keeps_its_rare_word_however_short():
    query = short_query(
        "Yesterday morning my neighbour mentioned something interesting about building materials, "
        "and apparently everybody around here believes their problems started because of a kiln. "
        "I shouldn't worry, but what happens next?"
    )
    assert "kiln" in query.split() and "shouldn" not in query
