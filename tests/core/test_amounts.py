from decimal import Decimal

import pytest

from quoth.text.amounts import amounts_in


@pytest.mark.parametrize(
    ("cells", "language", "values", "unit"),
    [
        (["$1,200.50", "(300)", "-$5", "$ (7)", "40-"], "en", "1200.5 -300 -5 -7 -40", "$"),
        (["1.200 €", "3,5 €", "−2 €"], "en", "1200 3.5 -2", "€"),
        (["1\xa0200,5", "1’200"], "en", "1200.5 1200", ""),
        (["1.200"], "de", "1200", ""),
        (["1.200", "1e-05"], "en", "1.2 0.00001", ""),
        (["$4.2 billion", "$950m", "$12K"], "en", "4200000000 950000000 12000", "$"),
        (["5 m", "7m"], "en", "5 7", "m"),
        (["12%", "(1.5)%", "(2%)"], "en", "12 -1.5 -2", "%"),
        (["1.2亿元", "3500万元"], "zh", "120000000 35000000", "元"),
        (["1,2 Mrd. Euro"], "de", "1200000000", "Euro"),
    ],
)
def test_a_column_is_read_as_it_was_meant(cells, language, values, unit):
    assert amounts_in(cells, language) == [(Decimal(it), unit) for it in values.split()]


@pytest.mark.parametrize(
    "cell", ["", "n/a", "10–12", ">50", "about 40", "3.7.17", "2024-03-01", "40 (2023)", "(40"]
)
def test_what_is_not_just_one_amount_has_no_value(cell):
    assert amounts_in([cell], "en") == [None]
