from dataclasses import asdict
from string import Formatter

import pytest

from quoth.labels import labels, languages
from quoth.text.markup import deep_link, escape, link, safe_url


@pytest.mark.parametrize(
    "text",
    ["max_wal_size is 1 GB (or 2.5%), so a < b & c > d!", "C# 5, issue #12", "-5 °C", "3.14"],
)
def test_ordinary_text_needs_no_escapes(text):
    assert escape(text) == text


def test_backticks_mark_code_only_when_asked_to():
    assert escape("Run `a *b*`.", code=True) == "Run `a *b*`."
    assert escape("Run `a`.") == r"Run \`a\`."


def test_what_obsidian_would_act_on_is_escaped():
    assert escape("[[a]] #tag ==b== %%c%% ^id") == r"\[\[a\]\] \#tag =\=b=\= %\%c%\% \^id"


def test_a_link_survives_spaces_and_brackets():
    assert link("A [b]", "https://a.example/x (y)") == r"[A \[b\]](https://a.example/x%20%28y%29)"


@pytest.mark.parametrize("url", ["https://a.example/a%20b?c=1&d=2#e", "http://[2001:db8::1]:80/"])
def test_a_clean_address_is_left_alone(url):
    assert safe_url(url) == url


def test_files_are_linked_only_when_asked_for():
    assert safe_url("file:///notes/a.md") is None
    assert safe_url("file:///notes/a.md", files=True) == "file:///notes/a.md"


@pytest.mark.parametrize(
    ("text", "fragment"),
    [
        ("Well-kept, mostly.", "Well%2Dkept%2C%20mostly."),
        ("a b c d e " + "long " * 20 + "v w x y z", "a%20b%20c%20d%20e,v%20w%20x%20y%20z"),
        ("make all    # slow", "make%20all,%23%20slow"),
        ("head\tcell\nlast row", "head,last%20row"),
    ],
)
def test_a_deep_link_names_its_text_or_the_ends_of_it(text, fragment):
    assert deep_link("https://a.example/", text) == f"https://a.example/#:~:text={fragment}"


def test_a_deep_link_into_a_pdf_names_the_page():
    assert deep_link("https://a.example/a.pdf", "text", 7) == "https://a.example/a.pdf#page=7"


@pytest.mark.parametrize("language", languages())
def test_every_language_fills_in_the_same_values(language):
    def blanks(words):
        return {
            name: {field for _, field, _, _ in Formatter().parse(text) if field}
            for name, text in asdict(words).items()
        }

    assert labels(language).language == language
    assert blanks(labels(language)) == blanks(labels("en"))


def test_a_region_gets_its_language_and_an_unknown_language_gets_english():
    assert labels("zh-CN") == labels("zh")
    assert labels("../x") == labels("en")


def test_a_title_cannot_turn_its_link_into_a_footnote():
    assert link("^a.b", "https://a.example/") == r"[\^a.b](https://a.example/)"
