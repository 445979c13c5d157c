"""The exact rules. They need no model."""

from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from quoth.checking.exact import exact_fault, language
from quoth.checking.figures import figures_in
from quoth.checking.numbers import missing_values, numbers_in
from quoth.checking.quotations import addresses_in, says_verbatim
from quoth.checking.spelling import plain
from quoth.text.language import _IDENTIFIED as IDENTIFIED

GERMAN = "Die Leitung ist nach Angaben der Behörde {} lang."
ACCOUNTS = (
    "(in millions, except per share amounts)\n\t2024\t2023\nRevenue\t$4,210\t$3,880\n"
    "Net income (loss)\t(5,053)\t470\nEarnings per share\t1.20\t1.10"
)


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
        ("Revenue was $4,210 million.", ACCOUNTS),
        ("Revenue was $4.2 billion.", ACCOUNTS),
        ("It lost $5,053 million.", ACCOUNTS),
        ("Earnings were $1.20 a share.", ACCOUNTS),
        ("Debt was $950 million.", "| Item ($m) | 2024 |\n|---|---|\n| Debt | 950 |"),
        ("It is worth $2 trillion.", "It is worth $2tn."),
        ("It affects 20% of adults.", "It affects one in five adults."),
        ("It lost 4.2%.", "It returned −4.2%."),
        ("Edit setup.py, and set `user.name`.", "Edit the setup in py, and set the user's name."),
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
        ("It rose by 3 percentage points.", "It rose by 3 percent.", "wording", "points"),
        ("It serves 95,000 homes.", "It serves 94,800 homes.", "wording", "95,000"),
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
        ("See x.info for more.", "See x for more info.", "link", "address"),
        ("Ask at tides.health today.", "Ask today.", "link", "address"),
        ('It is "rated AA+ by the agency".', "It is rated AA- by the agency.", "quotation", "AA+"),
        ("It treats HER2+ cancer.", "It treats HER2− cancer.", "name", "HER2+"),
        ("It is rated AA+.", "It is rated AA-.", "name", "AA+"),
        ("It costs ₹500.", "It costs ¥500.", "number", "₹500"),
        ("Revenue was $4,210.", ACCOUNTS, "wording", "$4,210"),
        ("Revenue was $4,210 billion.", ACCOUNTS, "number", "$4,210 billion"),
        ("Earnings were $1.20 million a share.", ACCOUNTS, "wording", "$1.20 million"),
        ("It was built by Siemens.", "It was built by Alstom.", "name", "Siemens"),
        ("Pass `--force` to it.", "Pass --force-with-lease to it.", "name", "--force"),
        ("It is at evil.example/x now.", "It is at the harbour now.", "link", "address"),
    ],
)
def test_a_changed_fact_is_named(claim, source, fault, named):
    finding = exact_fault(claim, [source])
    assert finding.fault == fault
    assert named in finding.reason
    assert finding.publishable == (fault in ("name", "wording"))


def missing(claim, source):
    ours, theirs = (numbers_in(plain(each), language(each)) for each in (claim, source))
    return [ours.text[each.start : each.end] for each in missing_values(ours, [theirs])]


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("$4,210", ACCOUNTS),
        ("4,210", "Sales were $4.21 billion."),
        ("Acme: Sales ($m): 4,210", "Sales were $4.21 billion."),
        ("a loss of $5.1 billion", ACCOUNTS),
        ("a loss of 5,053", "Net loss (5,053)"),
        ("$4,210 million", "Revenue\t4,210\t3,880"),
        ("£2.75 million", "Loans, £'000\nBank loans 2,750"),
        ("5.2亿元", "单位：万元\n营业收入 52,000"),
        ("120 million people", "共有1亿2000万人。"),
        ("1.2 billion yuan", "收入为十二亿元。"),
        ("35,000", "共有三万五千人。"),
        ("50,000 yuan", "人民币伍万元"),
        ("下降了四成", "降低了40%"),
        ("40%", "下降了四成"),
        ("33%", "约占三分之一"),
        ("Article 12", "根据第十二条的规定"),
        ("第33条", "Art.33(1) applies."),
        ("section 230(c)(1)", "47 U.S.C. §230(c)(1)"),
        ("Article 14", "Article XIV applies."),
        ("a phase 3 trial", "a phase III trial"),
        ("section 4.2", "4.2.1 Scope"),
        ("1.5 million", "1,5 Mio."),
        ("1,200 euros", "1.200 Euro"),
        ("2 trillion euros", "Die Schulden des Landes betragen zwei Billionen Euro."),
        ("250 euros", "Die Gebühr beträgt zweihundertfünfzig Euro für jeden Antrag."),
        ("97 days", "Le délai est de quatre-vingt-dix-sept jours pour les demandes."),
        ("23 days", "Срок составляет двадцать три дня."),
        ("3 billion", "Выручка составила 3 млрд рублей."),
        ("2 hours", "Время ожидания составляет 120 минут."),
        ("Il compte environ 95 000 habitants dans la ville.", "It has 94,812 people."),
        ("45 people", "أصيب ٤٥ شخصا في الحادث"),
        ("150,000 rupees", "₹1.5 lakh"),
        ("100,000", "1,00,000"),
        ("5 million to 10 million", "5–10 million"),
        ("$5 million", "$5–10m"),
        ("between 10% and 15%", "10-15%"),
        ("from 2019 to 2020", "in 2019–20"),
        ("in 2019–20", "from 2019 to 2020"),
        ("fiscal 2024", "FY24"),
        ("FY24 and Q4", "the last three months of fiscal 2024"),
        ("the 1990s", "20世纪90年代"),
        ("at 3 pm", "at 15:00"),
        ("at 15:30", "at 3.30 p.m."),
        ("at 3:30 pm", "下午3点30分"),
        ("at 12:00", "at noon"),
        ("150 minutes", "2 hours 30 minutes"),
        ("30 minutes", "half an hour"),
        ("18 months", "one and a half years"),
        ("1.5 million", "one and a half million"),
        ("500,000", "half a million"),
        ("2.5 mg", "2½ mg"),
        ("24 hours", "within a day"),
        ("14 days", "a fortnight"),
        ("0.25 percentage points", "25 bps"),
        ("0.25%", "25 basis points"),
        ("5%", "a rate of 0.05"),
        ("That is one in five.", "19.6%"),
        ("1 in 5", "20%"),
        ("67%", "two-thirds"),
        ("4%", "4.4%"),
        ("95,000", "94,800"),
        ("more than 100", "140"),
        ("nearly 200,000", "198,400"),
        ("about 350", "342"),
        ("£40", "40 pounds"),
        ("5 million users", "5m users"),
        ("the 21st", "the twenty-first"),
        ("125", "a hundred and twenty-five"),
        ("100 °F", "37.8 °C"),
        ("4 March 2011", "from 4 to 6 March 2011"),
        ("March 2024", "2024-03"),
        ("4 March 2024", "3/4/24"),
        ("4 March 2024", "am 04.03.2024"),
        ("4 March 2024", "Закон вступил в силу 4 марта 2024 года."),
        ("April 2024", "in March and April of that year, 2024"),
        ("COVID-19 and SHA256", "the coronavirus and the hash"),
        ("three reasons", "cost, speed and safety"),
    ],
)
def test_a_value_that_the_source_has_in_any_form_is_not_missing(claim, source):
    assert missing(claim, source) == []


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("$4,310 million", ACCOUNTS),
        ("$4.5 billion", ACCOUNTS),
        ("3.5 billion", "3.5 million"),
        ("35 million", "35 homes"),
        ("25 mg", "25 µg"),
        ("50 mg", "52 mg"),
        ("30 days", "28 days"),
        ("45%", "54%"),
        ("4.3%", "4.2%"),
        ("2000", "in 1998"),
        ("2021", "2019–20"),
        ("three hundred", "a hundred"),
        ("三万", "共有三千人。"),
        ("5.2亿元", "收入为5.2万元。"),
        ("5 March 2011", "4 March 2011"),
        ("April 2011", "March 2011"),
        ("4 March 2012", "4 March 2011"),
    ],
)
def test_a_value_that_the_source_lacks_is_missing(claim, source):
    assert missing(claim, source) == [claim]


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("version 3.1", "version 3.10"),
        ("at 4 pm", "at 15:00"),
        ("That is one in five.", "40%"),
        ("more than 150", "140"),
        ("about 500", "342"),
        ("Article 13", "根据第十二条的规定"),
    ],
)
def test_a_value_that_the_source_does_not_round_to_is_missing(claim, source):
    assert missing(claim, source)


@pytest.mark.parametrize(
    ("claim", "source", "same"),
    [
        ("the tide  turns", "The tide turns.", True),
        ("剂量为 5 毫克", "剂量为5毫克。", True),
        ("It is HER2+.", "It is HER2-.", False),
        ("It is AA+.", "It is AA-.", False),
        ("It costs ₹500.", "It costs ¥500.", False),
        ("It is safe.", "It is safe?", False),
        ("It gives 5 mW.", "It gives 5 MW.", False),
        ("Take 15.", "Take 1 5.", False),
    ],
)
def test_word_for_word_allows_only_case_spacing_and_a_full_stop(claim, source, same):
    assert says_verbatim(source, claim) == same


def test_in_code_a_member_is_no_address():
    code = "log = logging.info\nrow.date = get('tides.com')"
    assert addresses_in(code, is_code=True) == ["tides.com"]


@pytest.mark.parametrize("code", [*IDENTIFIED.split(), "zh", "ja", "ko"])
def test_digits_are_read_in_every_language(code):
    assert [each.value for each in numbers_in("x 17 x 4 x", code).readings] == [17, 4]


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
