import pytest

from quoth.team.answerable import Asked
from tests.finding.samples import KILN, passages

FOUND = passages("Firing a kiln", *KILN)


def is_answered(question, found=FOUND):
    return Asked(question, question, found).is_answered


@pytest.mark.parametrize(
    "question",
    [
        "How long must a kiln cool?",
        "What does the controller's soak_minutes setting do?",
        "When should I pass --slow-ramp?",
        "Why does the glaze crack when my big_blue kiln is opened?",
        "窑炉烧制陶器需要多少度，要冷却多久？",
        "Summarise the key points",
        "tl;dr",
        "the key points of pilot.md",
        "at what temprature does a kilnn fire stonewear",
    ],
)
def test_what_the_passages_speak_to_is_answered(question):
    assert is_answered(question)


@pytest.mark.parametrize(
    "question",
    [
        "How do I open a bank account in a day?",
        "Which games controller is best for slow players?",
        "What does the kiln controller's soak_pressure setting do?",
        "kiln controller --fast-ramp",
        "When should I pass --thick to the controller?",
        "Pottery 2021 kiln cooling time",
        "How long must a Brenner kiln cool?",
        "怎样申请护照？",
    ],
)
def test_shared_words_are_not_an_answer(question):
    assert not is_answered(question)


def test_a_page_on_another_subject_yields_however_well_its_words_match():
    ours = passages("Brenner", "A Brenner kiln shuts down when it is too hot.")
    other = passages("Overheating", "When a laptop overheats and shuts down, its fan is blocked.")
    asked = "why does Brenner overheat and shut down?"
    assert list(Asked(asked, asked, [*other, *ours]).bearing) == ours


MANUALS = [
    *passages(
        "PostgreSQL manual",
        "To set up replication, create a standby server and point it at the primary.",
        "PostgreSQL detects deadlocks by itself, and resolves them by aborting one transaction.",
    ),
    *passages("Git manual", "To undo the last commit, run git reset."),
    *passages("What's new in Python 3.8", "Python 3.8 adds assignment expressions."),
    *passages("Hurricane Ida", "Hurricane Ida killed 107 people and made landfall in Louisiana."),
]


@pytest.mark.parametrize(
    ("question", "held", "neighbour"),
    [
        ("How do I set up replication in {}?", "PostgreSQL", "MongoDB"),
        ("How does {} detect deadlocks?", "PostgreSQL", "MySQL"),
        ("undo the last commit in {}", "Git", "Mercurial"),
        ("What's new in Python {}?", "3.8", "3.14"),
        ("How many people did Hurricane {} kill?", "Ida", "Milton"),
        ("{}", "What does Python add?", "my python will not eat, what should I do?"),
    ],
)
def test_a_neighbour_is_not_taken_for_the_subject(question, held, neighbour):
    assert is_answered(question.format(held), MANUALS)
    assert not is_answered(question.format(neighbour), MANUALS)


def test_an_abbreviation_that_a_source_goes_by_is_a_name():
    ours, other = (passages(name, "We employ 9,000 people.") for name in ("KLM", "Solvane"))
    asked = "How many people does KLM employ?"
    assert list(Asked(asked, asked, [*other, *ours]).bearing) == ours


def test_a_sentence_that_opens_with_copyright_can_answer():
    found = passages("Copyright", "Copyright lasts for seventy years after the author's death.")
    assert is_answered("How long does copyright last?", found)
