from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.library.notes.merge import merge
from quoth.library.notes.page import NotePage, tidy_title
from quoth.library.notes.statements import render, statements_of
from quoth.records.notes import Citation, Statement
from quoth.text.markup import one_line

PIECES = [*"[]()*_\\#>-<|:,“”—=$~中 a1", "[[", "]]", "” — ", ", 2020-01-01", "https://a.example"]
awkward = st.lists(st.sampled_from(PIECES), min_size=1).map("".join).map(one_line).filter(bool)
lines = st.lists(st.sampled_from("abcdef"), min_size=1).map(lambda each: "\n".join(each) + "\n")


@given(awkward, awkward, awkward, st.booleans())
def test_a_statement_is_read_back_as_it_was_written(text, quote, title, confirmed):
    cited = Citation(quote=quote, title=title, url="https://a.example/", retrieved=date(2027, 1, 3))
    statement = Statement(text=text, citations=(cited,), confirmed=confirmed)
    written = render(statement, "unconfirmed")
    assert statements_of(written) == [statement]
    assert (NotePage(written).links, NotePage(written).tags, NotePage(written).title) == (
        [],
        [],
        None,
    )


@given((awkward | st.text()).map(tidy_title).filter(bool))
def test_any_title_survives_and_stays_text(title):
    page = NotePage.new("abc", title, date(2027, 1, 3))
    assert (page.id, page.title, page.tags) == ("abc", title, [])
    assert NotePage(page.body).links == []


@given(st.text() | st.text(alphabet="-\n :[]#`&*a"))
def test_any_file_can_be_read_and_tagged_without_losing_its_body(text):
    page = NotePage(f"---\n{text}")
    statements_of(page.text)
    assert page.with_tags(["new"]).with_revision(2).body == page.body


@pytest.mark.parametrize(
    "field",
    [
        "tags: [Sea, boats]",
        "Tags: sea, boats",
        "tags:\n  - sea\n  - '#boats'",
        "tags:\n- sea\n- boats",
    ],
)
def test_tags_are_read_and_extended_however_they_are_written(field):
    page = NotePage(f"---\n{field}\n# a remark\nmine: 007\n---\nText.\n").with_tags(["Old harbour"])
    assert page.tags == ["sea", "boats", "old-harbour"]
    assert "# a remark\nmine: 007\n" in page.text


def test_code_holds_no_title_tags_or_links():
    page = NotePage("```sh\n# comment #no [[no]]\n```\n# Real\n`#no` #yes #12 [[Other#Part|shown]]")
    assert (page.title, page.tags, page.links) == ("Real", ["yes"], ["other"])


@given(lines, lines)
def test_merging_with_an_untouched_text_gives_the_edit(base, edit):
    assert merge(base, edit, base) == merge(base, base, edit) == merge(base, edit, edit) == edit


def test_two_rewrites_of_a_line_are_both_kept():
    assert merge("a\nb\nc\n", "a\nmine\nc\n", "a\nyours\nc\n") == "a\nmine\nyours\nc\n"


def test_a_title_and_tags_are_read_as_other_keyboards_type_them():
    page = NotePage("#\u00a0Ferry\n\nSee #cafe\u0301 and #हिन्दी.\n")
    assert (page.title, page.tags) == ("Ferry", ["café", "हिन्दी"])
