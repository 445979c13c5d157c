"""A run uses the private documents that it names, or all of them if it is asked to."""

import pytest

from quoth.handoffs import Brief
from tests.support.site import TOPIC

MEMO = "# Turbine plan\n\nThe Marrow Bay tidal barrage will work with {} turbines from 2031.\n"


@pytest.fixture
async def memo(assistant, tmp_path):
    path = tmp_path / "memo.md"
    path.write_text(MEMO.format("Zephyrine"))
    await assistant.add(path)
    return path


async def everything_seen(assistant, **options):
    brief = Brief(topic=TOPIC, **options)
    run = assistant.library.runs.create("research", TOPIC, brief.model_dump(mode="json"), "queued")
    result = await assistant.resume(run.id)
    return str(await assistant.trace(run.id)), result.report.read_text("utf-8")


@pytest.mark.parametrize("web", [True, False])
async def test_neither_the_web_nor_a_named_file_brings_other_files(assistant, memo, web):
    other = memo.with_name("other.md")
    other.write_text(MEMO.format("Quillon"))

    trace, report = await everything_seen(assistant, sources=(str(other),), web=web)

    assert "Quillon" in report and "Zephyrine" not in trace + report


async def test_a_plain_topic_never_sees_them(assistant, memo):
    assert "Zephyrine" not in "".join(await everything_seen(assistant))


@pytest.mark.parametrize("options", [{}, {"fresh": True}, {"web": False}])
async def test_my_files_are_used_and_never_searched_for(assistant, site, memo, options):
    _, report = await everything_seen(assistant, my_files=True, **options)

    assert "Zephyrine" in report
    assert "zephyrine" not in " ".join(site.requests).lower()


async def test_my_files_are_read_as_they_are_now(assistant, memo):
    memo.write_text(MEMO.format("Quillon"))

    _, report = await everything_seen(assistant, my_files=True)

    assert "Quillon" in report and "Zephyrine" not in report
