"""What the graph shows."""

from itertools import pairwise

from quoth.records.notes import Graph
from quoth.web.pages.graph import MOST_SHOWN, visible


def test_the_graph_shows_the_notes_nearest_to_its_centre():
    ids = [str(number) for number in range(3 * MOST_SHOWN)]
    chain = Graph(titles={each: each for each in ids}, links=tuple(pairwise(ids)))

    shown = visible(chain, "0", None)

    assert list(shown.titles) == ids[:MOST_SHOWN] and len(shown.links) == MOST_SHOWN - 1
    assert visible(chain, None, {"1", "2", "9"}).links == (("1", "2"),)
    assert not visible(chain, "deleted", None).titles
