from quoth.handoffs import Findings, Plan
from quoth.retrieval.ranking import Query, rank
from quoth.retrieval.selection import select
from quoth.team.allotment import ROOM, allot
from quoth.team.quotes import question_from_line
from tests.finding.samples import KILN, heading, page, passages

BEES = ("Bees swarm in May, when the hive is crowded.", "Honey is taken from the hive in August.")


def spread(title, paragraphs):
    return page(
        title, *(each for at, text in enumerate(paragraphs) for each in (heading(f"{at}."), text))
    )


def best(asked, pages, embedder=None):
    return [item.passage for item in rank(pages, [Query(asked)], asked, embedder)]


def test_the_passage_that_answers_is_first_and_unrelated_ones_are_left_out():
    found = best("how long must a kiln cool?", [spread("Bees", BEES), spread("Kilns", KILN)])
    assert found[0].text == KILN[1]
    assert {passage.source.title for passage in found} == {"Kilns"}


def test_a_heading_speaks_for_text_that_does_not_name_its_subject():
    kilns = page("Kilns", heading("Glazing"), "Dip it twice.", heading("Cooling"), "Wait a day.")
    assert best("cooling", [kilns])[0].text == "Wait a day."


def test_chinese_is_matched_without_spaces():
    pages = [spread("陶瓷", ["窑炉冷却需要一整天。", "上釉之前要先素烧。"])]
    assert best("窑炉要冷却多久？", pages)[0].text == "窑炉冷却需要一整天。"


def test_meaning_crosses_languages(embedder):
    pages = [spread("Kilns", KILN), spread("Bees", BEES)]
    assert best("什么时候收获蜂蜜？", pages, embedder)[0].text == BEES[1]


def test_a_change_log_yields_to_a_manual():
    pages = [page("Release 4.1", KILN[1]), page("Manual 4.1", KILN[1])]
    assert best("kiln cool", pages)[0].source.title == "Manual 4.1"


def test_a_page_on_another_subject_yields_however_well_its_words_match():
    ours = [page(f"Brenner {n}", f"Brenner kiln {n} shuts down when hot.") for n in range(6)]
    other = page("Overheating", "When a laptop overheats and shuts down, its fan is blocked.")
    found = best("why does Brenner overheat and shut down, is the fan blocked?", [other, *ours])
    assert found[0].source.title.startswith("Brenner")


def test_an_open_ended_request_ranks_everything():
    assert len(best("Summarise the main points of these documents", [spread("Bees", BEES)])) == 2


def test_a_copy_is_dropped_but_a_different_figure_is_kept():
    copy, rival = KILN[0].replace("A kiln", "The kiln"), KILN[0].replace("1,260", "1,280")
    worth = dict(zip(passages("Kilns", KILN[0], copy, rival), (3, 2, 1), strict=True))
    assert [passage.text for passage in select(worth, 1000)] == [KILN[0], rival]


def allotted(*asked):
    questions = tuple(question_from_line(question) for question, _ in asked)
    findings = [Findings(assignment="q", passages=tuple(found)) for _, found in asked]
    plan = Plan(title="", language="en", questions=questions)
    return allot("kilns", plan, findings, "quick", None)


def test_questions_share_the_room_and_no_passage_is_given_twice():
    many = passages(
        "Kilns", *(f"Kiln {n} fires pot {n + 500}. " + "It is hot. " * 40 for n in range(80))
    )

    first, second = allotted(("kiln fires", many), ("kiln pot", many[::-1]))

    assert first and second and not set(first) & set(second)
    assert 0.9 < sum(len(passage.text) for passage in first + second) / ROOM["quick"] <= 1


def test_a_question_that_nothing_answers_gets_no_evidence():
    kiln = passages("Kilns", *KILN)
    cooling, turbo = allotted(("kiln cooling", kiln), ("What does --turbo-ramp do?", kiln))
    assert cooling and not turbo
