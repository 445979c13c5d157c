from quoth.handoffs import Assignment
from quoth.retrieval.passages import cut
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
