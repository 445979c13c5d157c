"""What an update could not check, and new text that undoes what a report cites."""

import pytest

from quoth.checking import entailment
from quoth.errors import QuothError
from tests.library.test_forget import files_holding
from tests.runs.test_update import change
from tests.support.chat import ScriptedModel
from tests.support.site import PAGES, TOPIC, Reply, page, redirect
from tests.support.team import published, script

MAINTENANCE = page("Down for maintenance", "We are working on the site. Please come back soon.")
LOGIN = page("登录", "请输入用户名和密码以继续阅读。还没有账户？立即注册，即可阅读全部文章。")
HOME = page(
    "Marrow Bay Harbour Trust",
    "The harbour trust looks after the bay, the barrage and the moorings, winter and summer.",
    "Our visitor centre has a cafe with a view of the basin, where you can watch birds feeding, "
    "and an exhibition on wildlife, with fish, ducks and eels in clear water.",
    "Young volunteers are wanted for the autumn count. A number of night passes are on sale, and "
    "the journey from the station takes ten minutes. Members save 28 percent on the sea trip.",
)
WITHDRAWN = "WITHDRAWN: recalled by the harbour trust on 3 March."


def opening(report):
    return report.read_text().split("\n\n")[1]


def put_on_top(site, text):
    change(site, "/wildlife", "</h1>", f"</h1><p>{text}</p>")


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply("Busy", 503), "unavailable"),
        (Reply("No such page", 404), "gone"),
        (MAINTENANCE, "unavailable"),
        (redirect("/login"), "unavailable"),
        (redirect("/"), "gone"),
        (PAGES["/cheese"], "unreadable"),
        (Reply("Forbidden", 403), "unreadable"),
    ],
    ids=["503", "404", "maintenance", "login", "home", "another", "403"],
)
async def test_a_source_that_cannot_be_read_is_said_first_and_loses_nothing(
    assistant, site, reply, kind
):
    first, url = await assistant.research(TOPIC), f"{site.url}/wildlife"
    text, before = first.report.read_text(), published(first)
    notes, good = [each.read_text() for each in first.notes], site.pages["/wildlife"]
    site.pages |= {"/wildlife": reply, "/login": LOGIN, "/": Reply(HOME)}

    result = await assistant.update(first.report)
    checked = await assistant.verify(first.report, live=True)

    assert (result.status, result.cause, result.changes) == ("partial", "source", ())
    assert result.message.startswith(f"Not checked, source {kind}: {url}")
    assert ("quoth resume" in result.message) is (kind == "unavailable")
    assert ("quoth forget" in result.message) is (kind != "unavailable")
    assert opening(first.report).startswith(f"> **Not checked, source {kind}:** `{url}`")
    assert published(result) == before and [each.read_text() for each in first.notes] == notes
    assert "28 percent" in assistant.library.snapshots.latest(url).text
    assert [(each.kind, each.url) for each in checked.alerts] == [(kind, url)]
    assert not checked.ok and not checked.gone and not checked.counts["failed"]

    site.pages["/wildlife"] = good
    resumed = await assistant.resume(result.run)
    assert (resumed.status, first.report.read_text()) == ("complete", text)


async def test_a_lasting_fault_is_told_each_time_and_written_once(assistant, site, workspace):
    report = (await assistant.research(TOPIC)).report
    del site.pages["/wildlife"]
    results = [await assistant.update(report), await assistant.update(report)]

    assert [each.status for each in results] == ["partial", "partial"]
    assert len(list(workspace.reports.glob("earlier/*.md"))) == 1


async def test_a_failed_search_is_said_before_the_changes_which_resume_keeps(assistant, site):
    report = (await assistant.research(TOPIC)).report
    site.pages["/search"] = Reply("Forbidden", 403)
    change(site, "/wildlife", "28 percent", "31 percent")

    result = await assistant.update(report)

    assert (result.status, result.cause, len(result.changes)) == ("partial", "search", 1)
    assert result.message.startswith("Could not search") and "Could not search" in opening(report)
    del site.pages["/search"]
    assert (await assistant.resume(result.run)).status == "complete"
    assert "Could not search" not in report.read_text() and "31 percent" in report.read_text()


@pytest.mark.parametrize(
    "notice",
    [
        WITHDRAWN,
        "本文已被撤回。",
        "Correction: an earlier version of this page misstated the figures.",
        "The tidal barrage did not in fact reduce the area of exposed mudflats at all.",
    ],
)
async def test_a_notice_on_a_cited_page_is_put_before_the_reader(assistant, site, notice):
    report = (await assistant.research(TOPIC)).report
    put_on_top(site, notice)

    checked = await assistant.verify(report, live=True)
    result = await assistant.update(report)

    assert not checked.ok and [(each.kind, each.text) for each in checked.alerts] == [
        ("notice", notice)
    ]
    assert notice in result.message.split("\n")[0] and "Nothing has changed" not in result.message
    assert notice in opening(report) and notice in report.with_suffix(".html").read_text()


async def test_a_notice_in_a_banner_above_the_page_is_found(assistant, site):
    report = (await assistant.research(TOPIC)).report
    change(site, "/wildlife", "<body>", f'<body><div class="banner" role="alert">{WITHDRAWN}</div>')
    assert [each.text for each in (await assistant.update(report)).alerts] == [WITHDRAWN]


async def test_a_notice_stays_until_its_source_takes_it_down(assistant, site):
    report = (await assistant.research(TOPIC)).report
    put_on_top(site, WITHDRAWN)
    for old, new in (("28 percent", "31 percent"), ("31 percent", "33 percent")):
        change(site, "/wildlife", old, new)
        await assistant.update(report)
        assert WITHDRAWN in opening(report)
    assert not (await assistant.verify(report, live=True)).ok

    change(site, "/wildlife", WITHDRAWN, "")
    await assistant.update(report)

    assert "may undo" not in report.read_text() and (await assistant.verify(report, live=True)).ok


async def test_a_date_or_an_advert_raises_no_alarm(assistant_with, site):
    put_on_top(site, "Last updated on 3 March 2026.")
    with ScriptedModel(*script()) as model:
        report = (await assistant_with(model.environment).research(TOPIC)).report
    assistant = assistant_with()
    text, advert = report.read_text(), "Subscribe now and get half off your first year!"
    change(site, "/wildlife", "3 March 2026.", f"9 April 2026.</p><p>{advert}")

    result = await assistant.update(report)

    assert [(each.kind, each.text) for each in result.alerts] == [("addition", advert)]
    assert (result.status, report.read_text()) == ("complete", text)
    assert (await assistant.verify(report, live=True)).ok


async def test_with_no_model_to_read_new_text_the_user_is_shown_it(assistant, site, monkeypatch):
    def offline(**_):
        raise QuothError("The model cannot be downloaded.")

    report = (await assistant.research(TOPIC)).report
    put_on_top(site, WITHDRAWN)
    monkeypatch.setattr(entailment, "load", offline)

    assert [each.kind for each in (await assistant.update(report)).alerts] == ["notice"]


async def test_a_report_keeps_its_private_sources_and_misses_one_that_is_deleted(
    assistant, site, tmp_path
):
    ferry = "The north ferry of Marlow carries 240 passengers on each crossing."
    (file := tmp_path / "ferries.txt").write_text(f"{ferry} It was built on the island in 1902.")
    report = (await assistant.research("What does the Marlow ferry carry?", sources=[file])).report
    file.write_text(file.read_text().replace("240", "310"))
    changed = await assistant.update(report)
    file.unlink()
    missed = await assistant.update(report)

    assert [each.after.text for each in changed.changes] == [ferry.replace("240", "310")]
    assert (missed.status, [each.kind for each in missed.alerts]) == ("partial", ["gone"])
    assert "ferries.txt" in opening(report) and str(tmp_path) not in opening(report)
    assert site.queries == []


async def test_a_page_that_has_moved_is_followed(assistant, site):
    report = (await assistant.research(TOPIC)).report
    site.pages["/new"] = site.pages["/wildlife"].replace("28 percent", "31 percent")
    site.pages["/wildlife"] = redirect("/new")

    assert (await assistant.update(report)).status == "complete"
    assert "31 percent" in report.read_text()


async def test_a_new_result_that_is_down_is_no_all_clear(assistant, site):
    site.pages |= dict.fromkeys(("/old", "/new"), Reply(status=503))
    site.results = ["/old", "/barrage"]
    report = (await assistant.research(TOPIC)).report
    for _ in range(2):
        assert (await assistant.update(report)).message == "Nothing has changed."
    site.results = ["/new", "/barrage"]

    for _ in range(2):
        result = await assistant.update(report)
        assert result.status == "partial"
        assert result.message.startswith(f"Not checked, source unavailable: {site.url}/new")


async def test_research_and_ask_put_a_notice_first(assistant, site, workspace):
    await assistant.research(TOPIC)
    put_on_top(site, WITHDRAWN)

    for old, new in (("28 percent", "31 percent"), ("31 percent", "33 percent")):
        change(site, "/wildlife", old, new)
        again = await assistant.research(TOPIC, fresh=True)
        assert WITHDRAWN in again.message and WITHDRAWN in opening(again.report)
    answer = await assistant.ask("How many young salmon survive the Marrow Bay barrage?")

    assert "94 percent" in answer.answer and WITHDRAWN in answer.message.split("\n")[0]
    assert not (await assistant.ask("What does the barrage's dredging cost?")).alerts
    assert not (await assistant.verify(again.report, live=True)).ok
    await assistant.forget(f"{site.url}/wildlife")
    assert {path.parent.name for path in files_holding(workspace, "recalled by")} == {"reports"}


async def test_resume_keeps_what_an_update_has_warned_of(assistant, site):
    site.pages["/down"] = Reply(status=503)
    first = await assistant.research(TOPIC, sources=f"{site.url}/down", web=True)
    site.pages["/down"] = PAGES["/cheese"]
    put_on_top(site, WITHDRAWN)
    del site.pages["/barrage"]
    await assistant.update(first.report)

    resumed = await assistant.resume(first.run)

    assert [each.kind for each in resumed.alerts] == ["gone", "notice"]
    assert WITHDRAWN in first.report.read_text().partition("\n## ")[0]


async def test_an_error_page_met_in_research_leaves_the_good_copy(assistant, site):
    await assistant.research(TOPIC, sources=(url := f"{site.url}/wildlife"))
    site.pages["/wildlife"] = MAINTENANCE

    result = await assistant.research(TOPIC, sources=url, fresh=True)

    assert (result.status, "Down for maintenance" in result.message) == ("failed", True)
    assert "94 percent" in (await assistant.ask("How many young salmon survive?")).answer
