from datetime import date

import pytest

from quoth.commands.options import limits_of, make_brief
from quoth.errors import UsageError
from quoth.text.lists import listed


def test_sources_turn_the_web_off_unless_it_is_asked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert make_brief("tides").web
    assert make_brief("tides", sources=".").sources == (str(tmp_path.resolve()),)
    assert not make_brief("tides", sources=["."]).web
    assert make_brief("tides", sources=["."], web=True).web


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_is_read_as_people_save_it(tmp_path, encoding):
    text = "# My plan\r\n\r\n1. Why do tides rise?  \r\n- 潮汐是什么？\r\nWhy do tides rise?\r\n"
    (tmp_path / "plan.txt").write_bytes(text.encode(encoding))
    brief = make_brief("tides", plan=tmp_path / "plan.txt")
    assert brief.questions == ("Why do tides rise?", "潮汐是什么？")


@pytest.mark.parametrize(
    ("typed", "day"), [("2024", date(2024, 1, 1)), ("2024-6", date(2024, 6, 1))]
)
def test_since_takes_a_year_or_a_month(typed, day):
    assert make_brief("tides", since=typed).since == day


@pytest.mark.parametrize(
    ("topic", "options", "cause"),
    [
        (" ?! ", {}, "topic is empty"),
        ("x" * 10_001, {}, "over the limit"),
        ("tides", {"sources": ["nowhere/at/all"]}, "no file or folder"),
        ("tides", {"plan": ["", "  "]}, "no question"),
        ("tides", {"plan": [f"question {n}" for n in range(31)]}, "limited to 30"),
        ("tides", {"since": "01/02/2024"}, "not a date"),
        ("tides", {"language": "Elvish"}, "not a language"),
        ("tides", {"formats": ["odt"]}, "Cannot export"),
        ("tides", {"depth": "shallow"}, "depth"),
        ("tides", {"max_tokens": 0}, "max_tokens"),
        ("tides", {"source": "."}, "no option 'source'"),
    ],
)
def test_a_mistake_is_named_before_a_run_begins(topic, options, cause):
    with pytest.raises(UsageError, match=cause):
        make_brief(topic, **options)


def test_a_resumed_run_keeps_the_limits_that_are_not_raised():
    stored = make_brief("tides", max_tokens=100, max_cost=1).model_dump(mode="json")
    limits = limits_of(stored, max_tokens=900, max_cost=None)
    assert (limits.max_tokens, limits.max_cost) == (900, 1)


def test_a_pasted_list_loses_its_colours_and_marks():
    assert listed(["\x1b[32m- Why?\x1b[0m", "\x1b[2m# Skip\x1b[0m", "- [ ] How?"]) == (
        "Why?",
        "How?",
    )
