import pytest

from quoth.handoffs import Findings
from quoth.retrieval.ranking import Query, rank, shortlist
from quoth.team.allotment import ROOM, allot
from tests.finding.samples import KILN, heading, page, passages

BEES = ("Bees swarm in May, when the hive is crowded.", "Honey is taken from the hive in August.")


def spread(title, paragraphs):
    return page(
        title, *(each for at, text in enumerate(paragraphs) for each in (heading(f"{at}."), text))
    )


def best(asked, pages):
    return [item.passage for item in rank(pages, [Query(asked)], asked)]


def test_the_passage_that_answers_is_first():
    found = best("how long must a kiln cool?", [spread("Bees", BEES), spread("Kilns", KILN)])
    assert found[0].text == KILN[1]
    assert {passage.source.title for passage in found[-2:]} == {"Bees"}


def test_a_heading_speaks_for_text_that_does_not_name_its_subject():
    kilns = page("Kilns", heading("Glazing"), "Dip it twice.", heading("Cooling"), "Wait a day.")
    assert best("cooling", [kilns])[0].text == "Wait a day."


def test_chinese_is_matched_without_spaces():
    pages = [spread("陶瓷", ["窑炉冷却需要一整天。", "上釉之前要先素烧。"])]
    assert best("窑炉要冷却多久？", pages)[0].text == "窑炉冷却需要一整天。"


def test_meaning_crosses_languages():
    pages = [spread("Kilns", KILN), spread("Bees", BEES)]
    assert best("什么时候收获蜂蜜？", pages)[0].text == BEES[1]


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        ("窑炉冷却", "窯爐冷卻需要一整天。"),
        ("Ruhepause", "Die Arbeit ist durch Ruhepausen zu unterbrechen, für die es Räume gibt."),
        ("a will", "To make a will, sign it before two witnesses."),
        ("sales in 2023", "Sales in FY2023 rose."),
    ],
)
def test_keywords_are_found_however_they_are_written(asked, text):
    pages = [page("A", "To make tea, boil water. Sales rose in the spring."), page("B", text)]
    assert shortlist(pages, [Query(asked)], asked)[0].passage.text == text


@pytest.mark.parametrize("name", ["Metformin extended-release", "Press release", "Internal notes"])
def test_no_word_in_a_title_counts_against_it(name):
    plain, named = (page(title, heading(title), KILN[1]) for title in ("Leaflet", name))
    weights = [item.weight for item in shortlist([plain, named], [Query("kiln")], "kiln")]
    assert weights[0] < 1.2 * weights[1]


def test_an_open_ended_request_ranks_everything():
    assert len(best("Summarise the main points of these documents", [spread("Bees", BEES)])) == 2


def allotted(topic, *found):
    return allot(
        topic, [Findings(assignment="q", passages=tuple(it)) for it in found], ROOM["quick"]
    )


def test_a_copy_is_dropped_but_a_different_figure_is_kept():
    copy, rival = KILN[0].replace("A kiln", "The kiln"), KILN[0].replace("1,260", "1,280")
    found = [*passages("Times", KILN[0]), *passages("Post", copy), *passages("Mail", rival)]
    assert [passage.text for passage in allotted("kilns", found)[0]] == [KILN[0], rival]


def test_the_same_words_about_two_things_are_both_kept():
    found = [*passages("Alvarin", KILN[1]), *passages("Bexolol", KILN[1])]
    assert allotted("Alvarin and Bexolol", found) == [found]


def test_every_question_has_its_share_of_the_room():
    many = passages(
        "Kilns", *(f"Kiln {n} fires pot {n + 500}. " + "It is hot. " * 40 for n in range(90))
    )

    shares = allotted("kilns", *(many[at : at + 3] for at in range(0, 90, 3)))

    assert [share[0] for share in shares] == many[::3]
    assert 0.9 < sum(len(each.text) for share in shares for each in share) / ROOM["quick"] <= 1
