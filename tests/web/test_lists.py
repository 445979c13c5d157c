"""What the graph and the list of reports show."""

import shutil
from itertools import pairwise

import pytest
from quoth.web.report_folder import ReportFolder

from quoth.errors import NotFoundError
from quoth.records.notes import Graph
from quoth.web.pages.graph import MOST_SHOWN, visible
from quoth.workspace import Workspace


def test_the_graph_shows_the_notes_nearest_to_its_centre():
    ids = [str(number) for number in range(3 * MOST_SHOWN)]
    chain = Graph(titles={each: each for each in ids}, links=tuple(pairwise(ids)))

    shown = visible(chain, "0", None)

    assert list(shown.titles) == ids[:MOST_SHOWN] and len(shown.links) == MOST_SHOWN - 1
    assert visible(chain, None, {"1", "2", "9"}).links == (("1", "2"),)
    assert not visible(chain, "deleted", None).titles


def test_the_shelf_holds_only_whole_reports_by_their_own_names(server, researched, tmp_path):
    shelf, name = ReportFolder(Workspace(tmp_path)), researched["report_name"]
    assert shelf.covers(10) == []
    reports = tmp_path / "reports"
    (reports / "old").mkdir(parents=True)
    for suffix in (".md", ".json"):
        for folder in (reports, reports / "old"):
            shutil.copy(server.home / "reports" / f"{name}{suffix}", folder)
        (reports / f"broken{suffix}").symlink_to("nowhere")
    (reports / "alone.json").write_text("{}")

    [cover] = shelf.covers(10)

    assert (cover.name, cover.title, "gone") == (name, shelf.title(name), shelf.title("gone"))
    with pytest.raises(NotFoundError):
        shelf.path(f"old/{name}")
