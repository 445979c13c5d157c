import html
import re
import sqlite3
import threading
from contextlib import closing

import feedparser
from standardwebhooks import Webhook

from tests.support.server import until
from tests.support.site import Reply


def feed_of(server):
    return feedparser.parse(server.api.get("/feed.atom").content)


def events(site):
    return [Webhook(site.secret).verify(*hook) for hook in site.hooks]


def make_due(server, table, column, where):
    with closing(sqlite3.connect(server.home / "notes/archive.db", 60)) as archive, archive:
        archive.execute(f"UPDATE {table} SET {column} = '2000-01-01T00:00:00Z' WHERE {where}")


def test_a_watch_tells_of_a_change_and_of_nothing_else(server, site):
    topic = "How is Orlen cheese made and ripened?"
    run = server.when(server.post("/runs", topic=topic, sources=[f"{site.url}/cheese"]))
    watch = server.post("/watches", report=run["report_name"], every_hours=24)
    assert server.post("/watches", report=run["report_name"], every_hours=12)["id"] == watch["id"]

    assert server.when(server.post(f"/watches/{watch['id']}/check"))["status"] == "complete"
    assert server.get("/news") == [] and site.hooks == []

    site.pages["/cheese"] = site.pages["/cheese"].replace("fourteen months", "twenty months")
    make_due(server, "watches", "due", f"id = '{watch['id']}'")
    until(lambda: [news for news in server.get("/news") if "503" in news["failure"]])
    make_due(server, "news", "send_at", "send_at IS NOT NULL")
    until(lambda: len(site.hooks) > 1)

    first, again = (Webhook(site.secret).verify(*hook) for hook in site.hooks)
    assert first == again and "twenty months" in first["data"]["changes"][0]["after"]["text"]
    address = html.unescape(
        re.search(r'"(http[^"]+feed.atom[^"]+)"', server.api.get("/watches").text)[1]
    )
    with server.client() as reader:
        feed = feedparser.parse(reader.get(address).content)
        assert reader.get(address.replace("feed.atom", "api/notes")).status_code == 401
    [entry] = feed.entries
    assert not feed.bozo and entry.title == topic and "twenty months" in entry.content[0].value


def test_a_scheduled_workflow_whose_file_has_gone_says_so(server):
    file = server.home / "flows/gone.yaml"
    file.write_text("steps: [{id: sure, approval: Sure}]")
    watch = server.post("/watches", flow="flows/gone.yaml")
    file.unlink()
    make_due(server, "watches", "due", f"id = '{watch['id']}'")

    [failed] = until(lambda: [each for each in server.get("/watches") if each["failure"]])

    assert "gone.yaml" in failed["failure"] and failed["due"] > "2001"
    assert "gone.yaml" in feed_of(server).entries[0].content[0].value
    server.api.delete(f"/api/watches/{watch['id']}").raise_for_status()


def test_a_watch_that_cannot_look_says_so_once_and_says_when_it_can_again(server, site):
    topic, good = "How is Orlen cheese made and ripened?", site.pages["/cheese"]
    run = server.when(server.post("/runs", topic=topic, sources=[f"{site.url}/cheese"]))
    watch = server.post("/watches", report=run["report_name"])

    def check():
        status = server.when(server.post(f"/watches/{watch['id']}/check"))["status"]
        return status, [each for each in server.get("/news") if each["watch"] == watch["id"]]

    site.pages["/cheese"] = Reply("No such page", 404)
    (first, _), (second, [news]) = check(), check()
    assert first == second == news["status"] == "partial"
    entry = feed_of(server).entries[0]
    assert entry.title == f"Not fully checked: {topic}"
    assert entry.content[0].value.startswith("<p>Not checked, source gone")
    event = until(lambda: [each for each in events(site) if each["data"]["watch"] == watch["id"]])[
        0
    ]
    assert (event["type"], event["data"]["alerts"][0]["kind"]) == ("watch.unchecked", "gone")

    site.pages["/cheese"] = good
    status, (latest, _) = check()
    assert (status, latest["message"].split("\n")[0]) == ("complete", "Nothing has changed.")
    server.api.delete(f"/api/watches/{watch['id']}").raise_for_status()


def test_update_pressed_twice_and_check_now_make_one_run(server, site):
    topic, released = "How is Orlen cheese made and ripened?", threading.Event()
    name = server.when(server.post("/runs", topic=topic, sources=[f"{site.url}/cheese"]))[
        "report_name"
    ]
    watch, good = server.post("/watches", report=name), site.pages["/cheese"]
    site.pages["/cheese"] = lambda _: released.wait(60) and good

    paths = [f"/reports/{name}/update", f"/reports/{name}/update", f"/watches/{watch['id']}/check"]
    runs = [server.post(path) for path in paths]
    released.set()

    assert len({each["run"] for each in runs}) == 1 and server.when(runs[0])["status"] == "complete"
    site.pages["/cheese"] = good
    server.api.delete(f"/api/watches/{watch['id']}").raise_for_status()
