import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.document.blocks import sentences_of
from quoth.document.reader.drafts import parse_draft
from quoth.document.sentence import text_of
from quoth.prompts import show_draft


def read(markdown):
    return [(each.text, *each.evidence) for each in sentences_of(parse_draft(markdown))]


@pytest.mark.parametrize(
    "marked",
    [
        "It turns [E1][E2]. It hums [E3].",
        "It turns.[E1, E2] It hums.[E3]",
        "It turns (E1; E2). It hums [^E3].",
        "It turns [e1-2]. It hums【E3】.",
        "It **turns** [E1], [E2]. It hums [E3](https://evil.example).",
    ],
)
def test_citations_are_read_however_a_model_writes_them(marked):
    assert read(marked) == [("It turns.", "E1", "E2"), ("It hums.", "E3")]


def test_chinese_sentences_keep_their_own_citations():
    assert read("**茶园**多雾[E1]。茶树生长缓慢。[E2]") == [
        ("茶园多雾。", "E1"),
        ("茶树生长缓慢。", "E2"),
    ]


def test_code_neither_cites_nor_ends_a_sentence():
    assert read("Use `a[1]. B` or rows[2] here [E4].") == [("Use `a[1]. B` or rows[2] here.", "E4")]


def test_links_images_and_a_list_of_sources_do_not_survive():
    draft = "See [this](https://a.example) ![](https://b.example/i.png) [E1].\n\n### Sources\n\n- X"
    assert read(draft) == [("See this.", "E1")]


def test_each_kind_of_part_is_kept():
    draft = (
        "## Own heading\n\nText [E1].\n\n### Steps\n\n1. One [E1]\n2. Two [E2]\n\n"
        "| A | B |\n|---|---|\n| x | - |\n\n```\nrun\n```\n\nJudgement: Wait."
    )
    blocks = parse_draft(draft)
    kinds = ["heading", "paragraph", "heading", "listing", "table", "code", "paragraph"]
    assert [block.kind for block in blocks] == kinds
    assert (list(map(text_of, blocks[4].header)), blocks[4].rows[0][1]) == (["A", "B"], ())


def test_bold_survives_even_against_chinese_punctuation():
    (paragraph,) = parse_draft("**结论：**很好[E1]。It is *very* **good** [E2].")
    bold = [span.text for it in paragraph.line for span in it.spans if span.strong or span.emphasis]
    assert bold == ["结论", "good"]


def test_what_no_source_holds_is_background():
    (sentence,) = sentences_of(parse_draft("The moon pulls the sea [B]."))
    assert (sentence.text, sentence.nature, sentence.evidence) == (
        "The moon pulls the sea.",
        "background",
        (),
    )


def test_a_label_that_sets_the_writers_view_apart_is_kept():
    assert read("**My judgement:** the trend is flattered.") == [
        ("My judgement: the trend is flattered.",)
    ]


def test_code_belongs_to_the_step_that_leads_in_to_it():
    loose = "1. Stop it.\n2. Then run: [E1]\n\n```sh\nmake\n```\n\n3. Start it.\n\n```sh\nls\n```"
    first, last, code = parse_draft(loose)
    assert [len(item) for item in (*first.items, *last.items)] == [1, 2, 1]
    assert (first.items[1][1].sentence.text, last.start, code.sentence.text) == ("make", 3, "ls")


def test_a_judge_sees_what_a_paragraph_cites_though_it_ends_in_background():
    draft = "Tides turn. The moon pulls the sea. [B][E8]"
    assert show_draft(parse_draft(draft)) == draft


@given(st.lists(st.sampled_from([*"[]()`*|#-.。\n ", "[E1]", "E2", "Word", "\n\n"])).map("".join))
def test_any_markdown_gives_sentences_that_say_something(markdown):
    assert all(text.strip() for text, *_ in read(markdown))


def test_a_column_of_citations_cites_for_its_rows_and_is_not_shown():
    markdown = "| Part | MW | Source |\n|---|---|---|\n| Gate | 5 | [E1][E2] |"
    assert read(markdown) == [("Gate",), ("5", "E1", "E2")]
    assert [text_of(cell) for cell in parse_draft(markdown)[0].header] == ["Part", "MW"]


def test_sentences_end_by_the_rules_of_the_drafts_language():
    first = "Die Pause dauert bei mehr als 6 Std. (§ 11) am 24. Dezember eine Stunde."
    assert read(f"{first}[E1] Das gilt immer.[E2]") == [(first, "E1"), ("Das gilt immer.", "E2")]


@pytest.mark.parametrize(
    ("markdown", "kept"),
    [
        ("Two.\n\n## References\n\nA reference borrows [E1].", "A reference borrows."),
        ("Run:\n\n```\nls\n```\n[E1]\n\nMore [E1].", "More."),
        ("| Tool | Free |\n|---|---|\n| A | ✗ [E1] |", "✗"),
        ("Take any os.PathLike value [E1].", "Take any os.PathLike value."),
        ("Use the blend (E85) with care [E1].", "Use the blend (E85) with care."),
    ],
)
def test_nothing_that_the_writer_said_is_lost(markdown, kept):
    assert read(markdown)[-1] == (kept, "E1")


@pytest.mark.parametrize("step", ["**{}. Open it.** Then wait.", "**{}.** Open it. Then wait."])
def test_a_bold_step_number_belongs_to_a_list(step):
    (listing,) = parse_draft(f"{step.format(3)}\n\n{step.format(4)}")
    assert listing.start == 3
    assert [text_of(item[0].line) for item in listing.items] == ["Open it. Then wait."] * 2


def test_words_to_send_stay_set_apart_but_a_cited_passage_is_not_shown_as_a_quotation():
    blocks = parse_draft("Write:\n\n> Please send my file.\n\n> The gate opens at five [E1].")
    assert [block.kind for block in blocks] == ["paragraph", "aside", "paragraph"]
