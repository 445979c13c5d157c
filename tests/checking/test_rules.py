"""The exact rules. They need no model."""

from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from quoth.checking.exact import exact_fault
from quoth.checking.figures import figures_in
from quoth.checking.spelling import plain

GERMAN = "Die Leitung ist nach Angaben der Behörde {} lang."


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The town has 1,000 homes.", "The town has 1000 homes."),
        ("It has 3.5 million users.", "It has 3,500,000 users."),
        ("It has twenty-five gates.", "It has 25 gates."),
        ("The pipe is 2.5 km long.", GERMAN.format("2,5 km")),
        ("The pipe is 1,200 metres long.", GERMAN.format("1.200 Meter")),
        ("该市有三万五千名居民。", "该市有35000名居民。"),
        ("该市有350万居民。", "The city has 3.5 million residents."),
        ("产量增长了百分之十二。", "产量增长了１２％。"),
        ("The limit is 2 minutes.", "The limit is 120 seconds."),
        ("The cache holds 2 MB.", "The cache holds 2048 KiB."),
        ("It carries 100 tonnes.", "It carries 100 metric tons."),
        ("It serves about 95,000 homes.", "It serves 94,800 homes."),
        ("It waits for 1 hour.", "It waits for an hour."),
        ("It opened on March 4, 2011.", "It opened on 2011-03-04."),
        ("它于2011年3月4日开通。", "It opened on 4 March 2011."),
        ("It came with version 3.7.", "It came with version 3.7.17."),
        ('She called it "a neat program".', "“It is a neat program,” she said."),
        ('She said "the wall ... will last".', "She said the wall at the bay will last."),
        ("It uses WAL.", "It uses the write-ahead log."),
        ("It is a Brazilian firm.", "The firm is from Brazil."),
        ("Call `asyncio.gather()` here.", "The asyncio module has gather."),
    ],
)
def test_another_spelling_is_the_same_fact(claim, source):
    assert exact_fault(claim, [source]) is None


@pytest.mark.parametrize(
    ("claim", "source", "fault", "named"),
    [
        ("The town has 10,000 homes.", "The town has 1,000 homes.", "number", "10,000"),
        ("It has 3.5 billion users.", "It has 3.5 million users.", "number", "3.5 billion"),
        ("The pipe is 25 km long.", GERMAN.format("2,5 km"), "number", "25 km"),
        ("该市有三万名居民。", "该市有35000名居民。", "number", "三万"),
        ("The limit is 120 minutes.", "The limit is 120 seconds.", "number", "120 minutes"),
        ("It gives 240 mW.", "It gives 240 MW.", "number", "240 mW"),
        ("See `https://tides.co`.", "See https://tides.com.", "link", "address"),
        ("See ides.com.", "See tides.com.", "link", "address"),
        ("See tides.io.", "See the manual.", "link", "address"),
        ("Write to bob@tides.me.", "Write to Bob.", "link", "address"),
        ("It rose by 3 percentage points.", "It rose by 3 percent.", "number", "points"),
        ("It serves 95,000 homes.", "It serves 94,800 homes.", "number", "95,000"),
        ("It returns 1 on a bytes object.", "It returns -1 on a bytes object.", "number", "“1”"),
        ("It costs $5 per day.", "It costs $5 per month.", "number", "per day"),
        ("It opened on March 5, 2011.", "It opened on 4 March 2011.", "number", "March 5"),
        ("It came with version 3.1.", "It came with version 3.10.", "number", "3.1"),
        ('She called it "a vital program".', "It is a neat program.", "quotation", "vital"),
        ("他称之为“巨大的进步”。", "他称之为重要的进步。", "quotation", "巨大"),
        (
            "Das Modell trifft laut Hersteller „Geschmack und Bedarf“ der Kunden.",
            "Das Modell trifft laut Hersteller Nerv und Bedarf der Kunden.",
            "quotation",
            "Geschmack",
        ),
        ("It was built by Siemens.", "It was built by Alstom.", "name", "Siemens"),
        ("Pass `--force` to it.", "Pass --force-with-lease to it.", "name", "--force"),
        ("It is at evil.example/x now.", "It is at the harbour now.", "link", "address"),
    ],
)
def test_a_changed_fact_is_named(claim, source, fault, named):
    finding = exact_fault(claim, [source])
    assert finding.fault == fault
    assert named in finding.reason
    assert finding.publishable == (fault == "name")


@given(st.integers(1, 10**11), st.integers(0, 2), st.sampled_from(["en", "de", "fr", "zh"]))
def test_a_number_is_read_as_its_locale_writes_it(digits, places, language):
    value = Decimal(digits).scaleb(-places)
    written = plain(format_decimal(value, locale=language))
    assert [each.value for each in figures_in(written, language)] == [value]


PIECES = '1 20 3.5 1,000 0 . , - % $ e ^ km million 万 三 点 年 月 日 May of Harbour the " ` ( 一 a'
TEXTS = st.lists(st.sampled_from([*PIECES.split(), " ", " "]) | st.text(max_size=2), max_size=14)


@given(TEXTS.map("".join), TEXTS.map("".join))
def test_any_text_vouches_for_its_own_figures(text, other):
    fault = exact_fault(text, [text, other])
    assert fault is None or fault.fault != "number"
