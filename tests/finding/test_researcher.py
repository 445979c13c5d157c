from quoth.handoffs import Assignment
from quoth.retrieval.passages import cut
from quoth.team.allotment import allot
from quoth.team.quotes import question_from_line
from quoth.team.reading import FetchedPages
from quoth.team.researcher import research
from tests.finding.samples import KILN, heading, linked, snapshot
from tests.support.chat import ScriptedModel, calls
from tests.support.roles import make_team

QUESTION = "How long must a kiln cool?"
COOLING = snapshot("Cooling a kiln", KILN[1], heading("Fans"), "Fans do not help a kiln to cool.")
FIRING = snapshot("Firing", linked(f"{KILN[0]} Then comes cooling.", "cooling", COOLING.source.url))
SHOPS = [snapshot(f"Shop {n}", f"Shop {n} sells a kiln for {n}00 crowns.") for n in range(1, 12)]
BEES = snapshot("Bees", "Bees must have a cool hive, however long the summer is.")


class Shelf:
    """A collection whose searches all give the same results."""

    catalogs = ("web",)

    def __init__(self, *results):
        self.results = results
        self.given = set()

    async def search(self, query, pages, catalog="web"):
        return self._haul(self.results[:pages])

    async def read(self, url):
        return self._haul([each for each in (COOLING, *self.results) if each.source.url == url])

    def _haul(self, snapshots):
        self.given.update(each.source.title for each in snapshots)
        return FetchedPages(snapshots=tuple(snapshots))


def assigned(question=QUESTION, recalled=(), **more):
    return Assignment(
        **{"id": "q1", "topic": question, "scope": "web", **more},
        question=question_from_line(question),
        recalled=tuple(passage for page in recalled for passage in cut(page)),
    )


async def test_a_link_leads_to_what_the_search_missed(workspace):
    found = await research(assigned(), Shelf(FIRING), make_team(workspace))
    assert found.passages[0].text == KILN[1]


async def test_a_quick_run_follows_no_link(workspace):
    shelf = Shelf(FIRING)
    await research(assigned(depth="quick"), shelf, make_team(workspace))
    assert shelf.given == {"Firing"}


async def test_a_model_sees_previews_and_reports_gaps(workspace):
    reply = calls("submit_findings", best=["P1", "P99"], gaps=["gas kilns"]).when(
        "P1 The kiln must"
    )
    with ScriptedModel(reply) as model:
        team = make_team(workspace, model.url)
        found = await research(assigned(), Shelf(COOLING), team)
        await team.models.aclose()
    assert (found.passages[0].text, found.gaps) == (KILN[1], ("gas kilns",))


async def test_memory_that_answers_saves_the_model_and_most_pages(workspace):
    shelf = Shelf(COOLING, *SHOPS)
    with ScriptedModel() as model:
        team = make_team(workspace, model.url)
        found = await research(assigned(recalled=[COOLING]), shelf, team)
    assert (found.passages[0].text, team.budget.usage.calls) == (KILN[1], 0)
    assert shelf.given == {"Cooling a kiln", "Shop 1", "Shop 2", "Shop 3"}


async def test_memory_that_no_search_bears_out_is_kept_but_does_not_end_the_search(workspace):
    shelf = Shelf(*SHOPS)
    found = await research(assigned(recalled=[COOLING]), shelf, make_team(workspace))
    assert (found.passages[0].text, "Shop 9" in shelf.given) == (KILN[1], True)


async def test_memory_that_the_first_results_beat_does_not_shorten_the_search(workspace):
    stale = snapshot("Sheds", "A shed for a kiln must be cool and long.")
    shelf = Shelf(COOLING, *SHOPS)
    await research(assigned(recalled=[stale]), shelf, make_team(workspace))
    assert "Shop 9" in shelf.given


async def test_memory_of_another_subject_changes_nothing(workspace):
    question = "At what temperature is stoneware fired, and how long does the kiln take?"
    cold, warm = [
        await research(assigned(question, recalled), Shelf(FIRING), make_team(workspace))
        for recalled in ([], [BEES])
    ]
    assert warm == cold


async def chosen_by(workspace, shelf, *replies):
    with ScriptedModel(*replies) as model:
        team = make_team(workspace, model.url)
        found = await research(assigned(), shelf, team)
        await team.models.aclose()
    return found


async def test_a_source_that_the_model_rejects_stays_out(workspace):
    reply = calls("submit_findings", off_topic=["S1"]).when("# S1 Cooling a kiln")
    found = await chosen_by(workspace, Shelf(COOLING, FIRING), reply)
    assert {passage.source.title for passage in found.passages} == {"Firing"}


async def test_what_the_model_chose_reaches_the_editor_however_little_room_is_left(workspace):
    found = await chosen_by(workspace, Shelf(COOLING), calls("submit_findings", best=["P2", "P1"]))
    [share] = allot(QUESTION, [found], room=1)
    assert [passage.text for passage in share] == ["Fans do not help a kiln to cool.", KILN[1]]


async def test_what_follows_a_chosen_passage_comes_with_it_though_it_shares_no_word(workspace):
    exception = "Never do so with porcelain."
    kilns = (it for n in range(12) for it in (heading(f"Kiln {n}"), f"Kiln {n} must cool long."))
    manual = snapshot("Manual", heading("Cooling"), KILN[1], heading("But"), exception, *kilns)
    found = await chosen_by(workspace, Shelf(manual), calls("submit_findings", best=["P1"]))
    assert exception in [passage.text for passage in found.passages[:4]]


async def test_the_model_can_search_within_a_page_and_keeps_what_it_finds(workspace):
    aside = "Glaze is mixed from feldspar and ash."
    kilns = (it for n in range(12) for it in (heading(f"Kiln {n}"), f"Kiln {n} must cool long."))
    manual = snapshot("Manual", *kilns, heading("Glaze"), aside)
    replies = calls("read", id="S1", find="feldspar"), calls("submit_findings").when("feldspar and")
    found = await chosen_by(workspace, Shelf(manual), *replies)
    assert found.passages[0].text == aside
