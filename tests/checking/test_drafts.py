import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.document.report import sentences_of
from quoth.team.drafts import parse_draft


def read(markdown):
    return [(each.text, *each.evidence) for each in sentences_of(parse_draft(markdown).parts)]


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
    parts = parse_draft(draft).parts
    assert [(part.kind, part.heading) for part in parts] == [
        ("paragraph", ""),
        ("steps", "Steps"),
        ("table", ""),
        ("code", ""),
        ("judgement", ""),
    ]
    assert (parts[2].columns, parts[2].lines[1]) == (("A", "B"), ())


@given(st.lists(st.sampled_from([*"[]()`*|#-.。\n ", "[E1]", "E2", "Word", "\n\n"])).map("".join))
def test_any_markdown_gives_sentences_that_say_something(markdown):
    assert all(text.strip() for text, *_ in read(markdown))
