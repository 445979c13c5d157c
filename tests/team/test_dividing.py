from datetime import date

import pytest

from quoth.document.report import Part, Section, Sentence
from quoth.handoffs import Brief, Plan, Question
from quoth.records import now
from quoth.records.documents import Passage, Source
from quoth.retrieval.ledger import Ledger
from quoth.team.editor.dividing import divided
from quoth.team.editor.joining import joined
from quoth.team.editor.material import Material
from quoth.team.guidance import Guidance


def material(*sizes):
    """Each share's passages come from two sources in turn."""
    sources = [
        Source(id=name, url=f"https://{name}.example", title=name, retrieved=now()) for name in "ab"
    ]
    ledger, starts = Ledger(), iter(range(0, 100_000, 100))
    shares = [
        [
            ledger.add(Passage(source=sources[at % 2], start=next(starts), text="x" * 80))
            for at in range(size)
        ]
        for size in sizes
    ]
    questions = [
        Question(heading=f"H{at}", question=f"Q{at}", queries=()) for at in range(len(sizes))
    ]
    plan = Plan(title="", language="en", questions=questions)
    return Material(Brief(topic="t"), plan, shares, date(2030, 1, 1), None, Guidance())


@pytest.mark.parametrize(
    ("sizes", "pieces"),
    [
        ((16,), [4, 4, 4, 4]),
        ((10, 10, 10), [5, 5, 5, 5, 5, 5]),
        ((10, 10, 10, 10), [10, 10, 10, 10]),
        ((7, 0), [7, 0]),
    ],
)
def test_only_long_sections_with_evidence_to_spare_are_shared(sizes, pieces):
    whole = material(*sizes)
    shared = divided(whole)

    assert list(map(len, shared.shares)) == pieces
    assert set(shared.evidence) == set(whole.evidence)


def test_a_source_stays_with_one_writer():
    first, second, *_ = divided(material(10, 10, 10)).shares
    assert [{item.passage.source.id for item in share} for share in (first, second)] == [
        {"a"},
        {"b"},
    ]


def test_pieces_join_under_their_heading_without_repeats():
    def piece(heading, *texts):
        line = tuple(Sentence(text=text) for text in texts)
        return Section(heading=heading, parts=(Part(kind="paragraph", lines=(line,)),))

    sections = joined([piece("A", "One."), piece("A", "one", "Two."), piece("B", "Two!")])

    assert sections == (
        Section(heading="A", parts=(*piece("A", "One.").parts, *piece("A", "Two.").parts)),
    )


def part(kind, *texts, heading=""):
    return Part(kind=kind, lines=tuple((Sentence(text=text),) for text in texts), heading=heading)


def after(first, second):
    """Return what is left of the second section's parts."""
    return joined([Section(heading="A", parts=first), Section(heading="B", parts=second)])[1].parts


def test_a_list_keeps_its_lead_in_and_its_items():
    avoid = part("paragraph", "Avoid the following:")
    first = (part("paragraph", "Restart the server."), avoid, part("bullets", "Copy the file."))
    second = (avoid, part("bullets", "Restart the server.", "Delete the log."))
    assert after(first, second) == second


def test_a_heading_outlives_its_repeated_first_paragraph():
    second = (part("paragraph", "One.", heading="On Linux"), part("paragraph", "Two."))
    assert after((part("paragraph", "One."),), second) == (
        part("paragraph", "Two.", heading="On Linux"),
    )


def test_sentences_that_differ_in_a_sign_are_no_repeats():
    second = (part("bullets", "C# has it.", "It works at -5 °C."),)
    assert after((part("bullets", "C++ has it.", "It works at 5 °C."),), second) == second
