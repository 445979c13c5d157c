import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from quoth.definitions import parse_yaml
from quoth.errors import UsageError
from quoth.evals.cases import read_cases
from quoth.flows.request import read_flow
from quoth.team.cards import read_card

WORDS = st.text("abcé 中:#-?'{}", max_size=8)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
FLOW = "steps:\n  - id: a\n    tool: echo\n    with:\n      value: café\n"
CARD = "---\ntools: [look]\n---\nBe brief,\ncafé.\n"
CASES = json.dumps([{"input": "café", "expect_tool": "look"}], indent=1, ensure_ascii=False)


@given(DATA)
def test_yaml_is_read_back_as_it_was_written(data):
    assert parse_yaml(yaml.safe_dump(data, allow_unicode=True), "file") == data


@given(st.text("a1 \n\t:-[]{}&*!|>'?,<", max_size=30))
def test_any_text_gives_data_or_a_message(text):
    try:
        json.dumps(parse_yaml(text, "file"))
    except UsageError as error:
        assert str(error).startswith("file is not valid YAML")


@pytest.mark.parametrize("text", ["a: !!binary aGk=", "a: !!set {b}", "a: !!bool maybe"])
def test_yaml_gives_only_what_json_can_hold(text):
    with pytest.raises(UsageError, match="not valid YAML"):
        parse_yaml(text, "file")


@pytest.mark.parametrize(
    ("read", "text"),
    [(lambda path: read_flow(path)[0], FLOW), (read_card, CARD), (read_cases, CASES)],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, read, text, encoding):
    path = tmp_path / "file"
    path.write_bytes(text.encode())
    clean = read(path)
    path.write_bytes(("\n" + text).replace("\n", " \r\n").encode(encoding))
    assert read(path) == clean


def test_no_break_spaces_from_a_web_page_are_layout():
    assert parse_yaml(FLOW.replace(" ", "\xa0"), "file") == parse_yaml(FLOW, "file")


def test_a_key_given_twice_is_refused_in_any_letter_case(tmp_path):
    path = tmp_path / "cases.json"
    path.write_text('[{"input": "a", "Input": "b", "expect_tool": "look"}]')
    with pytest.raises(UsageError, match="`input` is given twice"):
        read_cases(path)
