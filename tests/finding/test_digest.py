"""What quote mode makes of the evidence, as its reader sees it."""

from quoth.document.blocks import Aside, Paragraph
from quoth.document.markdown import as_text
from quoth.document.report import with_headings
from quoth.document.sentence import Sentence, Verdict
from quoth.sources.extract.document import Piece
from quoth.team.quotes import digest, plan_from_topic
from quoth.text.sentences import sentence_spans
from tests.finding.samples import KILN, evidence, heading, snapshot

STEPS = [
    f"Step {name}: {verb} the kiln's shelves, then check every prop and every cone, and write the "
    f"result in the {name} column of the firing log before you go on to anything else at all."
    for name, verb in zip("ABCDEFGH", ["dust", "wash", "dry", "stack"] * 2, strict=True)
]
MANUAL = snapshot(
    "Brenner kiln manual",
    *(heading("Loading"), "To load the kiln, do these in order:"),
    *(Piece("item", step, 1) for step in STEPS),
    *(heading("Cooling"), KILN[1]),
    *(heading("If a firing fails"), "If a firing fails, recover by letting the kiln cool first."),
)
DISKS = snapshot("Disk recovery", "If it fails, recover by restoring the disk from a backup.")


def report(topic, *pages):
    plan = plan_from_topic(topic, "en")
    made = digest(topic, plan, [evidence(*pages)] * len(plan.questions), "standard")
    rest = [block for own in made.sections for block in with_headings(own)]
    return as_text(made.summary), as_text(rest)


def test_a_part_is_answered_within_the_subject_of_the_whole_request():
    topic = "I have a Brenner kiln. How long must it cool, and how do I recover if it fails?"
    opening, rest = report(topic, DISKS, MANUAL)
    assert "full day" in opening and "letting the kiln cool" in opening
    assert "disk" not in (opening + rest).lower()


def test_an_item_that_no_passage_mentions_is_not_found():
    opening, _ = report("The Brenner kiln: cooling, loading and warranty", MANUAL)
    assert opening.endswith("Warranty Looked for and not found")


def test_a_report_gives_the_whole_and_not_a_division():
    def filing(*tables):
        pieces = (
            piece
            for name, amount in tables
            for piece in (heading(name), Piece("row", "\t2019", head=True), Piece("row", amount))
        )
        made = snapshot("Harwick annual report", *pieces)
        return made.model_copy(update={"source": made.source.model_copy(update={"period": "2019"})})

    both = filing(("Kilns", "Revenues\t$1,200"), ("Statement of operations", "Revenues\t$5,300"))
    opening, _ = report("What were Harwick's revenues in 2019?", both)
    assert "5,300" in opening and "1,200" not in opening
    assert "1,200" in report("What were Harwick's revenues from kilns in 2019?", both)[0]


def test_steps_come_whole_and_only_once():
    opening, rest = report("How do I load the kiln?", MANUAL)
    assert sorted(STEPS, key=opening.index) == STEPS
    assert not any(step in rest for step in STEPS)


def test_a_length_in_the_request_is_kept_to():
    def length(limit):
        return len(
            " ".join(report(f"Why check the kiln's props and cones? {limit}", MANUAL)).split()
        )

    assert max(length("Under 140 words."), length("2 bullets max.")) <= 140 < length("")


def test_a_long_page_is_not_quoted_on_its_other_subjects():
    page = snapshot(
        "Pottery from A to Z",
        *(heading("Aprons"), "An apron of canvas lasts longer than one of cotton."),
        *(heading("Cooling"), KILN[1]),
        *(it for name in ("Wheels", "Wire", "Wax") for it in (heading(name), f"We sell {name}.")),
    )
    opening, rest = report("Why does a glaze crack when the kiln is opened?", page)
    assert "full day" in opening and "We sell" not in rest and "apron" not in rest


def test_a_path_is_not_cut_at_its_dots():
    text = "Run git worktree add ../hotfix to begin. Then go to ../hotfix."
    assert [text[start:end] for start, end in sentence_spans(text)] == [
        "Run git worktree add ../hotfix to begin.",
        "Then go to ../hotfix.",
    ]


def test_a_block_quote_reads_as_one_quotation_in_plain_text():
    texts = ("The tide turns.", "The gates open.")
    said = Paragraph(
        tuple(Sentence(text=it, kind="quote", verdict=Verdict.SUPPORTED) for it in texts)
    )
    assert as_text([Aside((said,))]) == "> The tide turns. The gates open."
    assert as_text([said]) == "“The tide turns.” “The gates open.”"
