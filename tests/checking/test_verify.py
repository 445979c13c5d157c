import json
import sys

import pytest

from quoth.cli import main
from quoth.document.report import Change
from quoth.document.sentence import Verdict
from quoth.errors import QuothError, UsageError
from quoth.publish import publish
from quoth.records.documents import Block, Snapshot
from tests.support.reports import EVIDENCE, MANUAL, claim, judgement, lines, paragraph, report
from tests.support.site import TOPIC

SPRING = "Its 12 turbines generate 240 MW on a spring tide."
NEAP = "On a neap tide, output falls to 90 MW."
DOUBTED = "The Orrin basin is cheap to insure."
SAMPLE = report(
    paragraph(claim(SPRING, "E1", kind="quote")),
    paragraph(
        claim(NEAP, "E1"),
        claim(DOUBTED, "E2", verdict=Verdict.UNCONFIRMED),
    ),
    paragraph(judgement("A lagoon of 60 MW is the safer choice."), kind="judgement"),
    lines(
        "table", claim("Skerry lagoon", "E2"), claim("60 MW", "E2"), columns=("Scheme", "Output")
    ),
    lines("code", claim("sluice open --all\nsluice wait ebb", "E3")),
)


@pytest.fixture
def path(tmp_path):
    publish(SAMPLE, tmp_path / "report.md")
    return tmp_path / "report.md"


def edit(path, old, new, count=1):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, count), encoding="utf-8")


def failures(outcome):
    return [f"{each.text} {each.reason}" for each in outcome.sentences if each.failed]


async def test_an_untouched_report_passes_with_its_marked_doubts(assistant, path):
    outcome = await assistant.verify(path)

    assert outcome.ok
    assert outcome.counts == {"supported": 5, "unconfirmed": 2, "contradicted": 0, "failed": 0}
    assert not any(each.edited for each in outcome.sentences)
    assert MANUAL.url in outcome.unstored


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("output falls to 90", "output falls to 95", "The source has “90 MW”, not “95 MW”"),
        ("output falls to 90", "output does not fall to 90", "conflicts"),
        ("“Its 12 turbines generate", "“Its 12 turbines waste", "does not have the words"),
        ("90 MW.[^1]", "90 MW.[^2]", "“90 MW”"),
        ("90 MW.[^1]", "90 MW.[^7]", "Its footnote 7 names no source"),
        ("90 MW.[^1]", "90 MW.[^1] Seals love it.", "Seals love it. It cites nothing"),
        (" *(unconfirmed)*", "", DOUBTED),
        ("lagoon of 60 MW", "lagoon of 75 MW", "“75 MW”"),
        ("| 60 MW", "| 66 MW", "Skerry lagoon, Output: 66 MW"),
        ("sluice wait ebb\n", "sluice wait flood\n", "line for line"),
        ("On a neap", "## Output is up 37%\n\nOn a neap", "“37%”"),
        ("fills only halfway", "fills right up", "Its footnote quotes"),
    ],
)
async def test_a_bad_edit_fails_with_its_reason(assistant, path, old, new, why):
    edit(path, old, new)
    outcome = await assistant.verify(path)

    assert not outcome.ok
    assert {why in each for each in failures(outcome)} == {True}


async def test_a_faithful_edit_passes(assistant, path):
    edit(path, NEAP, "Output drops to 90 megawatts on a neap tide.")
    edit(path, "Output drops", "## 1. In short\n\nOutput drops")
    outcome = await assistant.verify(path)

    assert outcome.ok
    assert [each.verdict for each in outcome.sentences if each.edited] == ["supported"]


async def test_a_sentence_that_shares_a_citation_keeps_it_when_reworded(assistant, path):
    shop = "The gift shop closes at five."
    publish(report(paragraph(claim(NEAP, "E1"), claim(shop, "E1"))), path)
    edit(path, f"{NEAP} {shop}[^1]", f"On a neap tide, output drops to 90 MW. {shop}[^1]")
    assert (await assistant.verify(path)).ok

    edit(path, "drops to 90", "drops to 95")
    assert "“95 MW”" in failures(await assistant.verify(path))[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_the_way_a_file_was_saved_changes_nothing(assistant, path, encoding):
    before = await assistant.verify(path)
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    assert await assistant.verify(path) == before


async def test_editing_the_record_too_does_not_get_past_the_snapshot(assistant, path):
    text = f"{EVIDENCE[0].passage.text}\n{EVIDENCE[2].passage.text}"
    blocks = (Block("paragraph", 0, len(text)),)
    assistant.library.snapshots.put(Snapshot(source=MANUAL, text=text, blocks=blocks))
    assert (await assistant.verify(path)).ok

    for file in (path, path.with_suffix(".json")):
        edit(file, "90 MW", "95 MW", count=-1)
    assert "The record was changed" in failures(await assistant.verify(path))[0]


async def test_the_chat_models_verdict_lasts_only_while_the_sentence_is_unchanged(assistant, path):
    text = "Visitors may walk along the crest in summer, and enjoy the view."
    publish(report(paragraph(claim(text, "E1").changed(judged=True))), path)
    assert (await assistant.verify(path)).ok

    edit(path, "the view", "the breeze")
    assert not (await assistant.verify(path)).ok


async def test_a_change_that_an_update_lists_is_checked_once(assistant, path):
    changes = (Change(kind="added", after=claim("60 MW", "E2")),)
    publish(SAMPLE.model_copy(update={"changes": changes}), path)
    outcome = await assistant.verify(path)
    assert (outcome.ok, len(outcome.sentences)) == (True, 7)


async def test_a_new_link_is_not_fetched_offline(assistant, path, site):
    edit(path, NEAP, f"A fish pass was added in 2014 ([survey]({site.url}/wildlife)). {NEAP}")

    assert "--live" in failures(await assistant.verify(path))[0]
    assert site.requests == []


async def test_a_run_verifies_offline_and_live_tells_what_has_gone(assistant, site, tmp_path):
    path = (await assistant.research(TOPIC)).report
    assert (await assistant.verify(path, live=True)).ok
    site.pages["/wildlife"] = site.pages["/wildlife"].replace("28 percent", "31 percent")
    del site.pages["/barrage"]
    site.requests.clear()

    offline = await assistant.verify(path)
    assert (offline.ok, offline.unstored, site.requests) == (True, (), [])

    live = await assistant.verify(path, live=True)
    assert (live.ok, failures(live)) == (False, [])
    assert ["28 percent" in each.quote for each in live.gone] == [True]
    assert [each.url for each in live.unread] == [f"{site.url}/barrage"]


async def test_another_tools_report_gets_a_verdict_for_each_cited_sentence(
    assistant, site, tmp_path
):
    path = tmp_path / "theirs.md"
    path.write_text(
        f"""# Marrow Bay

Tides are fascinating. The barrage has 16 bulb turbines ([Harbour, 2020]({site.url}/barrage)).
It opened in 2013 [1]. Dunlin numbers fell from 12,400 to 7,900 [2].
Seals have returned [3]. 拦河坝于2014年增设了鱼道[2]。

| Item | Yearly cost | Source |
|---|---|---|
| Dredging | 4 million crowns | [Accounts]({site.url}/costs) |

## References

1. {site.url}/barrage
2. [Survey]({site.url}/wildlife#birds)
3. {site.url}/seals
""",
        encoding="utf-8",
    )
    outcome = await assistant.verify(path)

    assert [each.verdict for each in outcome.sentences] == [
        *("supported", "contradicted", "supported", "unconfirmed"),
        *["supported"] * 4,
    ]
    assert outcome.uncited == ("Tides are fascinating.",)
    assert [each.url for each in outcome.unread] == [f"{site.url}/seals"]
    assert set(site.fetched.values()) == {1}


@pytest.mark.parametrize("live", [False, True])
async def test_a_report_cannot_have_a_local_file_read(assistant, tmp_path, live):
    secret, path = tmp_path / "secret.txt", tmp_path / "theirs.md"
    secret.write_text("The code of the safe is quartz.")
    path.write_text(f"The code of the safe is 1234 ([notes]({secret.as_uri()})).")
    outcome = await assistant.verify(path, live=live)

    assert not outcome.ok
    assert "quartz" not in outcome.model_dump_json()


async def test_what_cannot_be_verified_is_refused(assistant, tmp_path):
    path = tmp_path / "essay.md"
    with pytest.raises(UsageError, match=r"essay\.md"):
        await assistant.verify(path)
    path.write_text("Tides are fascinating.")
    with pytest.raises(QuothError, match="cites no source"):
        await assistant.verify(path)
    path.write_text("\n\n".join(f"A claim ([a](https://{n}.example/))." for n in range(501)))
    with pytest.raises(UsageError, match="over 500 sources"):
        await assistant.verify(path)


def test_the_command_exits_with_1_on_a_failure(path, monkeypatch, capsys):
    def run(*options):
        monkeypatch.setattr(sys, "argv", ["quoth", "verify", str(path), *options])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().out

    status, out = run()
    assert (status, out.splitlines()[-1]) == (0, "Passed: supported 5, unconfirmed 2.")

    edit(path, "output falls to 90", "output falls to 95")
    status, out = run()
    assert status == 1
    assert "CONTRADICTED On a neap tide, output falls to 95 MW. (edited)" in out
    assert json.loads(run("--json")[1])["ok"] is False


async def test_a_claim_in_a_cell_is_checked_even_if_it_is_all_a_link(assistant, site, tmp_path):
    path = tmp_path / "theirs.md"
    row = f"| Dredging | [Poisons the seals]({site.url}/costs) |"
    path.write_text(f"| Item | Effect |\n|---|---|\n{row}\n", encoding="utf-8")
    assert not (await assistant.verify(path)).ok
