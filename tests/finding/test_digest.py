import pytest

from quoth.document.blocks import all_text, sentences_of
from quoth.sources.extract.document import Piece
from quoth.team.quotes import digest, plan_from_topic
from quoth.team.quotes.digest import WORDS
from quoth.team.quotes.excerpts import excerpts, word_count
from tests.finding.samples import evidence, heading, snapshot


def quotable(*pieces):
    (item,) = evidence(snapshot("Kilns", *pieces))
    return [[link.text for link in each.chain] for each in excerpts(item) if each.whole]


def digest_of(topic, *snapshots, embedder=None):
    return digest(topic, plan_from_topic(topic, "en"), [evidence(*snapshots)], "quick", embedder)


@pytest.mark.parametrize(
    "text",
    [
        "This makes the glaze crack.",
        "However, the glaze may crack.",
        "Most potters leave them for a day.",
        "See the next chapter for more on glazes.",
        "Next: glazes and slips",
        "THE BEHAVIOUR MAY CHANGE LATER.",
        "因此釉面会开裂，需要重新烧制。",
    ],
)
def test_what_cannot_stand_alone_is_not_quoted(text):
    assert quotable(text) == []


def test_a_sentence_that_leans_comes_with_the_one_before():
    first, second = "A kiln cools quickly when opened.", "This makes the glaze crack."
    assert quotable(f"{first} {second}") == [[first], [first, second]]


def test_code_comes_with_its_introduction_which_is_never_left_hanging():
    introduction, code = "To start a firing, run the controller:", "kilnctl start"
    assert quotable(introduction, Piece("code", code)) == [[introduction, code]]


def test_the_summary_answers_and_the_body_keeps_the_sources_headings(embedder):
    answer = "A kiln must cool for a full day before it is opened."
    page = snapshot(
        "3.2. Kilns",
        heading("3.2.1. Shelves"),
        "If a kiln shelf (of any make) has warped, turn it over before the next firing.",
        "Kiln shelves are made of cordierite or of silicon carbide.",
        heading("3.2.2. Cooling"),
        f"{answer} Thick pots take longer to cool than thin ones do. Fans do not help at all.",
        "A pyrometer shows how far the kiln has cooled. Gloves are needed below 100 degrees too.",
    )

    made = digest_of("How long must a kiln cool?", page, embedder=embedder)

    ((section,),) = made.sections
    summary = [each.text for each in sentences_of(made.summary)]
    assert summary[0] == answer
    assert not {each.text for each in sentences_of(section.parts)} & set(summary)
    assert section.heading == "Kilns"
    assert "Cooling" in [each.text for each in all_text(section.parts)]


def test_a_digest_keeps_to_its_length_headings_included():
    pieces = [
        piece
        for n in range(150)
        for piece in (
            heading(f"Model number {n}"),
            f"Kiln {n} fires {n + 200} pots in {n + 400} hours.",
        )
    ]

    made = digest_of("kiln fires pots", snapshot("Kilns", *pieces))

    parts = [*made.summary, *(part for section in made.sections[0] for part in section.parts)]
    texts = [each.text for each in all_text(parts)]
    assert WORDS["quick"] / 2 < sum(map(word_count, texts)) <= WORDS["quick"]
