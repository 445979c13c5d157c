"""Quote mode on documents that are easily taken for each other."""

import pytest

from tests.support.team import published, record_of

LEASE = """# Tenancy agreement

This agreement is for the flat at {0}.

## Deposit

The tenant pays a deposit of {1} pounds before moving in.

## Notice

Either party may end the tenancy with {2} of written notice.
"""
POLICY = """---
title: Travel policy
date: {0}-02-01
---
# Travel policy

## Meals

The daily meal allowance is {1} euros. Receipts must be sent within 30 days.

## Hotels

Hotels are booked through the office manager.
"""
LEAFLET = """# {0}: dose and safety

The usual dose of {0} is {1} mg once daily. The drug must not be taken during pregnancy.
"""
FILING = """# FORM 10-K

## Employees

We employed approximately {0} people as of December 31, {1}.

## Results

| In millions | {1} | {2} |
|---|---|---|
| Net sales | {3} | {4} |
| Cost of sales | 410 | 390 |
| Net income | 77 | 61 |
"""
FILES = {
    "leases/birch-lane.md": LEASE.format("Birch Lane", 900, "one month"),
    "leases/cedar-court.md": LEASE.format("Cedar Court", 1100, "two months"),
    "policies/travel-policy-2023.md": POLICY.format(2023, 35),
    "policies/travel-policy-2026.md": POLICY.format(2026, 48),
    "leaflets/Alvarin.md": LEAFLET.format("Alvarin", 10),
    "leaflets/Bexolol.md": LEAFLET.format("Bexolol", 50),
    "filings/Harwick_2019.md": FILING.format("7,980", 2019, 2018, "2,805", "2,329"),
    "filings/Harwick_2017.md": FILING.format("5,660", 2017, 2016, "1,778", "1,360"),
    "filings/Solvane_2019.md": FILING.format("767", 2019, 2018, "3,911", "3,640"),
    "ibuprofen.md": "# Ibuprofen\n\nThe maximum dose for adults is 1,200 mg a day.",
    "myths.md": "# First aid for burns: myths and facts\n\n## Myth\n\nYou should put butter on a "
    "burn to soothe it.\n\n## Fact\n\nGrease traps heat and raises the risk of infection. Cool "
    "the skin under running water for twenty minutes.",
    "roof.md": "# Roof repair\n\n- owner: Tom Reed\n- [ ] The landlord has approved the work.",
    "loans.csv": "Branch,Members,Loans\n"
    + "".join(f"Branch {n},{n + 100},{n + 2000}\n" for n in range(90))
    + "Hawbury,512,3621\n",
    "orders.csv": "Order,Amount\n" + "".join(f"A{n + 7000},{n}.87\n" for n in range(300)),
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (path := tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "files"


ANSWERS = [
    ("What is the notice at Cedar Court?", "two months", "one month"),
    ("How many employees did Harwick have in 2019?", "7,980", "767"),
    ("How many employees did Harwick have in 2017?", "5,660", "7,980"),
    ("What were Solvane's net sales in 2018?", "3,640", "2,329"),
    ("What was the meal allowance in 2023?", "35 euros", "48 euros"),
    ("What should I put on a burn?", "running water", "butter"),
    ("What is the maximum dose of ibuprofen?", "1,200 mg", "once daily"),
    ("Who owns the roof repair?", "Tom Reed", "landlord"),
    ("How many loans did Hawbury make?", "3621", "Branch 1"),
    ("What is the amount of order A7244?", "244.87", "243.87"),
]
NEIGHBOURS = [
    "What is the maximum dose of paracetamol?",
    "What is the maximum dose of ibuprofen for a child?",
    "What is a child's maximum dose of ibuprofen?",
    "What is the notice at Elm Grove?",
    "How many employees did Amazon have in 2019?",
    "How many employees did Harwick have in 2022?",
    "What is the amount of order A9999?",
]


async def test_ask_answers_from_the_right_document_or_not_at_all(assistant, folder):
    await assistant.add([folder])

    answers = {asked: (await assistant.ask(asked)).answer for asked, *_ in ANSWERS}
    refusals = {asked: await assistant.ask(asked) for asked in NEIGHBOURS}

    assert not {
        asked: answers[asked]
        for asked, right, wrong in ANSWERS
        if right not in answers[asked] or wrong in answers[asked]
    }
    assert not {asked: it.answer for asked, it in refusals.items() if it.status != "no_evidence"}


async def test_ask_says_which_part_it_cannot_answer(assistant, folder):
    await assistant.add([folder / "leases"])
    result = await assistant.ask("What is the deposit at Cedar Court, and who built Elm Grove?")
    assert (result.status, result.message) == ("complete", "Not found: who built Elm Grove?")
    assert "1100 pounds" in result.answer


async def test_the_newest_version_leads_and_the_older_is_shown_as_superseded(assistant, folder):
    result = await assistant.research(
        "What is the current meal allowance?", sources=[folder / "policies"]
    )
    text = result.report.read_text()
    order = ["48 euros", "2026-02-01", "35 euros", "2023-02-01 (superseded)"]
    assert sorted(order, key=text.index) == order


async def test_the_same_sentence_about_two_drugs_is_shown_under_both(assistant, folder):
    topic = "Can Alvarin or Bexolol be taken during pregnancy?"
    text = (await assistant.research(topic, sources=[folder / "leaflets"])).answer
    assert text.count("must not be taken during pregnancy") >= 2
    assert "Alvarin" in text and "Bexolol" in text


async def test_a_lookup_gets_a_row_under_its_heads_and_no_more(assistant, folder):
    result = await assistant.research(
        "What was Harwick's net income in 2019?", sources=[folder / "filings"]
    )
    assert "| In millions | 2019 | 2018 |" in result.report.read_text()
    assert published(result) == ["Net income", "77", "61"]


async def test_a_plan_is_answered_whatever_the_topic_is_called(assistant, folder):
    plan = [asked for asked, *_ in ANSWERS[:3]]
    result = await assistant.research(
        "Prep for Thursday's interview", sources=[folder], plan=[*plan, NEIGHBOURS[3]]
    )
    assert all(right in " ".join(published(result)) for _, right, _ in ANSWERS[:3])
    assert record_of(result)["gaps"] == [NEIGHBOURS[3]]


@pytest.mark.parametrize("topic", ["tl;dr", "the key points of cedar-court.md"])
async def test_a_request_for_the_gist_is_not_refused(assistant, folder, topic):
    result = await assistant.research(topic, sources=[folder / "leases" / "cedar-court.md"])
    assert {"1100", "two"} <= set(" ".join(published(result)).split())
