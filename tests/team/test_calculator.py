from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.checking.calculator import evaluate
from quoth.errors import ToolError


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "0.3"),
        ("2 ** 100", "1267650600228229401496703205376"),
        ("2^10 × 4", "4096"),
        ("-(3 - 5) / 8", "0.25"),
        ("1 / 3", "0.3333333333333"),
        ("8 ** (1 / 3)", "2"),
        ("1.5e3 % 7", "2"),
        (" 1_000 * 10 ** -2", "10"),
    ],
)
def test_arithmetic_is_exact(expression, value):
    assert evaluate(expression) == value


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        ("__import__('os').getcwd()", "not arithmetic"),
        ("1,000 + 1", "not arithmetic"),
        ("True + 1", "not arithmetic"),
        ("1 / 0", "divides by zero"),
        ("(-8) ** 0.5", "not arithmetic"),
        ("9 ** 9 ** 9", "exponent"),
        ("1e999999999", "digits"),
        ("(10 ** 99) ** 400", "digits"),
        ("(" * 300, "characters"),
    ],
)
def test_anything_else_is_refused_with_advice(expression, advice):
    with pytest.raises(ToolError, match=advice):
        evaluate(expression)


@given(st.integers(-(10**12), 10**12), st.integers(0, 10**6), st.sampled_from([1, 2, 8, 1000]))
def test_results_agree_with_fractions(a, b, c):
    assert Fraction(evaluate(f"({a} - {b}) / {c}")) == Fraction(a - b, c)


@given(st.text("0123456789.e+-*/%^() x", max_size=30))
def test_any_text_gives_a_number_or_advice(expression):
    try:
        outcome = evaluate(expression)
    except ToolError as error:
        assert str(error).endswith(".")
    else:
        assert abs(Fraction(outcome)) < 10**102
