"""What an update could not check, and new text that undoes what a report cites."""

import pytest

from quoth.checking import entailment
from quoth.errors import QuothError
from tests.runs.test_update import change
from tests.support.chat import ScriptedModel
from tests.support.site import TOPIC, Reply, page, redirect
from tests.support.team import published, script

MAINTENANCE = page("Down for maintenance", "We are working on the site. Please come back soon.")
LOGIN = page("登录", "请输入用户名和密码以继续阅读。还没有账户？立即注册，即可阅读全部文章。")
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
        (MAINTENANCE, "unreadable"),
        (redirect("/login"), "unreadable"),
    ],
    ids=["503", "404", "maintenance", "login"],
)
async def test_a_source_that_cannot_be_read_is_said_first_and_loses_nothing(
    assistant, site, reply, kind
):
    first, url = await assistant.research(TOPIC), f"{site.url}/wildlife"
    text, before = first.report.read_text(), published(first)
    notes, good = [each.read_text() for each in first.notes], site.pages["/wildlife"]
    site.pages |= {"/wildlife": reply, "/login": LOGIN}

    result = await assistant.update(first.report)
    checked = await assistant.verify(first.report, live=True)

    assert (result.status, result.cause, result.changes) == ("partial", "source", ())
    assert result.message.startswith(f"Not checked, source {kind}: {url}")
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
