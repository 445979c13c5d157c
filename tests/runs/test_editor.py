"""How a report is written: by one editor who sees everything, and follows its findings."""

import shutil
from datetime import date
from pathlib import Path

from quoth.handoffs import Brief, Plan
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.passages import cut
from quoth.team.editor.material import Material
from quoth.team.editor.tools import EditorTools, Help
from quoth.team.quotes import question_from_line
from tests.finding.samples import heading, snapshot
from tests.support.chat import ScriptedModel, calls, calls_all, computed, fails, says
from tests.support.judge import judge
from tests.support.site import TOPIC
from tests.support.team import (
    MUDFLATS,
    QUESTIONS,
    TURBINES,
    WORKS,
    by_sections,
    cites,
    is_report,
    published,
    record_of,
    script,
)

CHEESE = {"question": "How is Orlen cheese ripened?", "query": "Orlen cheese"}
RIPENS = "The wheels ripen in slate caves for at least fourteen months"
INVENTED = "73% fewer birds, see www.evil.example"


def headings(result):
    return [section["heading"] for section in record_of(result)["sections"]]


async def test_one_call_sees_all_the_evidence_and_the_page_opens_with_its_answer(assistant_with):
    events = []
    with ScriptedModel(*script()) as model:
        result = await assistant_with(model.environment).research(TOPIC, on_event=events.append)

    (asked,) = filter(is_report, model.requests)
    text = result.report.read_text("utf-8")
    assert all(each["quote"][:40] in asked.text for each in record_of(result)["evidence"])
    assert text.split("\n\n")[1] == f"{WORKS}.[^1]"
    assert text.index("[^1]: ") < text.index("Written by") < text.index("Searched for")
    assert [each.text for each in events if each.kind == "drafted"] == [
        *(f"{WORKS}.", "## How it works", f"{WORKS}. {TURBINES}.", "## Wildlife", f"{MUDFLATS}.")
    ]


async def test_what_was_not_found_is_said_once_where_the_editor_put_it(assistant_with):
    missing = "No figure for 2031 was found."
    replies = script(
        report=cites(f"{WORKS} {{ebb tide}}. {missing}"), judge=judge({"2031": "missing"})
    )
    with ScriptedModel(*replies) as model:
        result = await assistant_with(model.environment).research(TOPIC)

    assert record_of(result)["gaps"] == [missing]
    assert result.answer == f"{WORKS}. {missing}"
    assert result.report.read_text("utf-8").count("2031") == 1


async def test_a_report_that_only_says_what_is_missing_is_no_report(assistant_with):
    replies = script(report=says("Nothing on that was found."), judge=judge({"Nothing": "missing"}))
    with ScriptedModel(*replies) as model:
        result = await assistant_with(model.environment).research(TOPIC)
    assert (result.status, result.report) == ("no_evidence", None)


async def test_the_editor_has_one_round_of_further_research(assistant_with, site):
    costs = {"question": "What did it cost?", "query": "barrage crowns"}
    both = calls_all(("request_research", CHEESE), ("request_research", costs))
    again = calls("request_research", question="And tea?", query="tea")
    with ScriptedModel(*script(report=[both, again, cites(f"{RIPENS} {{slate caves}}.")])) as model:
        await assistant_with(model.environment).research(TOPIC)

    assert {"Orlen cheese", "barrage crowns"} <= set(site.queries) and "tea" not in site.queries


async def test_deep_research_revises_its_outline_until_nothing_is_added(assistant_with):
    same_pages = CHEESE | {"question": "Where does Orlen cheese ripen?"}
    outlines = [
        calls("submit_outline", sections=["Power"], missing=[CHEESE]),
        calls("submit_outline", sections=["Power", "Dairy"], missing=[same_pages]),
    ]
    replies = script(outline=outlines, report=cites(f"{RIPENS} {{slate caves}}."))
    with ScriptedModel(*replies) as model:
        result = await assistant_with(model.environment).research(TOPIC, depth="deep")

    first, second = (each.text for each in model.requests if "submit_outline" in each.tools)
    assert "slate caves" not in first and "slate caves" in second and "outline:\nPower" in second
    report = next(filter(is_report, model.requests)).text
    assert "outline:\nPower\nDairy" in report
    assert "Research added nothing on:\nWhere does Orlen cheese ripen?\n" in report
    assert published(result) == [f"{RIPENS}."]


async def test_the_users_plan_gives_a_section_for_each_question_after_the_answer(assistant_with):
    with ScriptedModel(*by_sections()) as model:
        plan = [each["question"] for each in QUESTIONS]
        result = await assistant_with(model.environment).research(TOPIC, plan=plan)

    writers = [each.text for each in model.requests if "Yours: " in each.text]
    assert headings(result) == ["How it works", "Wildlife"]
    assert all(f"The report opens:\n{WORKS}." in text and "dunlin" in text for text in writers)


async def test_the_cards_of_version_0_1_still_write_a_report(assistant_with, workspace):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "cards-0.1", workspace.roles)
    with ScriptedModel(*by_sections()) as model:
        result = await assistant_with(model.environment).research(TOPIC)

    assert published(result) == [f"{text}." for text in (WORKS, TURBINES, MUDFLATS)]
    assert any("one fact to a sentence" in each.text for each in model.requests)


async def test_nothing_invented_passes_in_a_title_heading_gap_search_or_tag(assistant_with):
    """Quotes fill the sections, since the model gives out."""
    questions = [each | {"heading": f"{each['heading']}: {INVENTED}"} for each in QUESTIONS]
    questions[0]["queries"] = [*questions[0]["queries"], "barrage www.evil.example"]

    def notes(request):
        statement = {"text": f"{TURBINES}.", "evidence": ["E1", "E2", "E3", "E4"]}
        note = {
            "title": f"Turbines: {INVENTED}",
            "statements": [statement],
            "tags": ["evil.example"],
        }
        return calls_all(("write_note", note), ("finish", {}))

    replies = script(
        plan=calls("submit_plan", title=f"The barrage: {INVENTED}", questions=questions),
        research=calls("submit_findings", gaps=[INVENTED]).always(),
        report=fails(400).always(),
        notes=computed(notes),
    )
    with ScriptedModel(*replies) as model:
        result = await assistant_with(model.environment).research(TOPIC)

    assert result.status == "partial" and any("Wildlife" in each for each in headings(result))
    for path in (result.report, result.report.with_suffix(".html"), *result.notes):
        assert "evil" not in path.read_text("utf-8") and "73% fewer" not in path.read_text("utf-8")


async def test_the_same_sentence_about_two_subjects_stands_under_both(assistant_with, tmp_path):
    warning = "It must not be taken during pregnancy"
    for drug in ("Alvarin", "Bexolol"):
        (tmp_path / f"{drug}.md").write_text(
            f"# {drug}\n\n{drug} lowers blood pressure. {warning}."
        )
    written = "".join(f"## {it}\n\n{warning} {{{it} lowers}}.\n\n" for it in ("Alvarin", "Bexolol"))
    question = {"heading": "Drugs", "question": "Alvarin or Bexolol in pregnancy?", "queries": []}
    plan = calls("submit_plan", title="Two drugs", questions=[question])
    replies = script(plan=plan, report=cites(written), notes=calls("finish"))
    with ScriptedModel(*replies) as model:
        sources = list(tmp_path.glob("*.md"))
        result = await assistant_with(model.environment).research("Two drugs", sources=sources)

    first, second = record_of(result)["sentences"]
    assert first["text"] == second["text"] and first["evidence"] != second["evidence"]


def test_the_editor_can_search_the_rest_of_a_source(assistant):
    library = assistant.library
    glaze = "Glaze is mixed from feldspar and ash."
    manual = snapshot("Manual", "A kiln must cool.", heading("Glaze"), glaze)
    library.snapshots.put(manual)
    shown = Ledger().add(cut(manual)[0])
    questions = [question_from_line("Kilns?")]
    brief, plan = Brief(topic="Kilns"), Plan(title="Kilns", language="en", questions=questions)
    material = Material(brief, plan, [[shown]], date(2026, 3, 14), None)
    tools = EditorTools(material, Help(library.snapshots))

    assert [each.text for each in tools.look("E1", find="feldspar")] == [glaze]
    assert tools.look("E1", find="zebra") == []
