"""`check` with its models."""

import pytest

from quoth import check
from quoth.errors import UsageError

BARRAGE = (
    "The barrage generates power only on the ebb tide. Eels do not use the fish pass. "
    "Some turbines may fail early because of salt. Dredging costs less than overhauls. "
    "The regional government lent the money to the harbour trust."
)
TEA = (
    "青岚茶产于云屏山北坡。茶园不使用除草剂，而是放养山鹅来控制杂草。部分茶农可能在秋季再采摘一次。"
)
TABLE = "Gate\tOpens at night\tWidth\nNorth\tNo\t4 m\nSouth\tYes\t6 m"
BRIDGE = "Die Brücke wurde 1932 eröffnet und ist für Lastwagen nicht zugelassen."


@pytest.mark.parametrize(
    ("source", "faithful", "wrong"),
    [
        (BARRAGE, "The fish pass is not used by eels.", "Eels use the fish pass."),
        (BARRAGE, "Power is generated on the ebb tide.", "Power is generated on the flood tide."),
        (BARRAGE, "Salt may make some turbines fail early.", "Salt makes all turbines fail early."),
        (BARRAGE, "Overhauls cost more than dredging.", "Overhauls cost less than dredging."),
        (
            BARRAGE,
            "The harbour trust was lent the money by the regional government.",
            "The harbour trust lent the money to the regional government.",
        ),
        (
            BARRAGE,
            "Eels avoid the fish pass.",
            "Eels avoid the fish pass because it is too bright.",
        ),
        ("It opens if depth > 5 m.", "If depth > 5 m, it opens.", "It opens if depth < 5 m."),
        ("Silt cut the volume by 4%.", "The volume was cut by 4%.", "Silt cut the volume to 4%."),
        (
            "If the tide fails, the town uses diesel.",
            "The town uses diesel when the tide fails.",
            "The town uses diesel.",
        ),
        (TABLE, "The north gate is 4 m wide.", "The north gate is 6 m wide."),
        (TABLE, "The south gate opens at night.", "The north gate opens at night."),
        (TEA, "茶园靠山鹅控制杂草，不用除草剂。", "茶园使用除草剂来控制杂草。"),
        (TEA, "有些茶农可能会在秋季再采一次。", "所有茶农都一定会在秋季再采一次。"),
        (
            BRIDGE,
            "Lastwagen dürfen die Brücke nicht befahren.",
            "Lastwagen dürfen die Brücke befahren.",
        ),
        (BRIDGE, "The bridge is not open to trucks.", "The bridge is open to trucks."),
        (BARRAGE, "鳗鱼不使用鱼道。", "鳗鱼使用鱼道。"),
    ],
)
def test_a_paraphrase_is_supported_and_its_wrong_twin_is_not(source, faithful, wrong):
    assert check(faithful, [source]).verdict == "supported"
    assert check(wrong, [source]).verdict != "supported"


ACCOUNTS = (
    "Acme, annual report 2024 › Results\n(in millions)\n\t2024\t2023\n"
    "Net revenue\t$4,210\t$3,880\nNet income\t512\t470"
)
MYTH = "You should put butter on a burn to soothe it."
MYTHS = f"# First aid for burns\n\n## Myth\n\n{MYTH}\n\n## Fact\n\nGrease traps heat."


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("It is given for HER2− breast cancer.", "It is given for HER2+ breast cancer."),
        ("The bonds are rated AA-.", "The bonds are rated AA+."),
        ("The fee is ¥500.", "The fee is ₹500."),
        ("The drug is safe in pregnancy?", "The drug is safe in pregnancy."),
        ("In mice, the drug shrank tumours.", "The drug shrank tumours."),
        ("The mayor took bribes, prosecutors said.", "The mayor took bribes."),
        ("Until 2021, screening began at age 50.", "Screening begins at age 50."),
        ("The dose is 5 mg/kg.", "The dose is 5 mg."),
        ("The dose is 90 mg daily, in two divided doses.", "The dose is 90 mg twice daily."),
        ("The dose is 90 mg a day, in two parts.", "Each dose is 90 mg."),
        ("Owners should pay by direct debit.", "Owners must pay by direct debit."),
        ("It returned −4.2% last year.", "It returned 4.2% last year."),
        ("Staff must be over 65 and live here.", "Staff must be over 65 or live here."),
        (ACCOUNTS, "Net revenue was $4,210 in 2024."),
        (ACCOUNTS, "Net revenue was $3,880 million in 2024."),
        (ACCOUNTS, "Net revenue: 2024: $3,880 million"),
        ("Sales were $5 million in 2023 and $7 million in 2024.", "Sales were $5 million in 2024."),
        (MYTHS, MYTH),
        (f"First aid › Myth\n{MYTH}", MYTH),
        (f"First aid › Myth\n{MYTH}", "Butter soothes a burn."),
        ("☐ The applicant is a registered charity.", "The applicant is a registered charity."),
        ("- [ ] The roof is repaired.", "The roof is repaired."),
        ("The vaccine contains a microchip. This is false.", "The vaccine contains a microchip."),
    ],
)
def test_a_claim_that_loses_or_changes_something_is_not_supported(source, claim):
    assert not check(claim, [source]).supported


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (ACCOUNTS, "Net revenue was $4,210 million in 2024."),
        (ACCOUNTS, "Acme's net revenue was $3.9 billion in 2023."),
        (ACCOUNTS, "Net revenue: 2024: $4,210 million"),
        (ACCOUNTS, "Net revenue ($m): 2024: 4,210"),
        ("The market is worth $2tn.", "The market is worth $2 trillion."),
        ("One in five nurses had gallstones.", "20% of nurses had gallstones."),
        ("The fund returned −4.2% last year.", "The fund lost 4.2% last year."),
        ("The levy is due whether or not the sign is used.", "The levy is due on an unused sign."),
        ("Nested transactions are not supported.", "不支持嵌套事务。"),
        ("It causes nausea and headache.", "It causes headache and nausea."),
        (
            "Hurricane Ida came ashore on Sunday. The hurricane cut power to the city.",
            "Hurricane Ida cut power to the city.",
        ),
        (MYTHS, "Grease traps heat."),
        ("Leaflet › Side effects\nDrowsiness is common.", "Drowsiness is common."),
        ("☒ The applicant is a registered charity.", "The applicant is a registered charity."),
        ("The kit contains:\ngauze\nscissors", "The kit contains: scissors"),
    ],
)
def test_the_same_fact_in_other_words_is_supported(source, claim):
    assert check(claim, [source]).supported


@pytest.mark.parametrize(
    ("source", "claim", "shown"),
    [
        ("The town has 1,000 homes.", "The town has 10,000 homes.", "“1,000”, not “10,000”"),
        ("It opened on 4 March 2011.", "It opened on 5 March 2011.", "“4 March 2011”"),
        (ACCOUNTS, "Net income: 2024: 470 million", "“512 million”"),
    ],
)
def test_a_contradiction_shows_what_the_source_has(source, claim, shown):
    finding = check(claim, [source])
    assert finding.verdict == "contradicted"
    assert shown in finding.reason


def test_a_figure_that_was_worked_out_is_not_contradicted():
    source = "The price rose from $300 to $500."
    assert check("The price rose by $200.", [source]).verdict == "unconfirmed"


def test_a_reason_quotes_the_source():
    finding = check("Eels use the fish pass.", [BARRAGE])
    assert finding.verdict == "contradicted"
    assert finding.reason.endswith("The source says “Eels do not use the fish pass.”")


def test_a_claim_about_something_else_is_unconfirmed_and_not_contradicted():
    assert check("The cheese is never made from cow's milk.", [BARRAGE]).verdict == "unconfirmed"


def test_a_claim_may_gather_from_several_passages():
    passages = ["The barrage opened in 2011.", "The barrage has 16 turbines."]
    assert check("The barrage, which opened in 2011, has 16 turbines.", passages).supported


@pytest.mark.parametrize(
    ("claim", "passages"),
    [("Eels swim.", []), ("Eels swim.", [" ", "…"]), ("", [BARRAGE]), ("Eels " * 500, [BARRAGE])],
)
def test_what_cannot_be_checked_is_unconfirmed(claim, passages):
    assert check(claim, passages).verdict == "unconfirmed"


def test_a_lone_string_is_one_passage():
    assert check("Eels do not use the fish pass.", BARRAGE).supported


def test_too_much_evidence_is_refused():
    with pytest.raises(UsageError, match="only the passages"):
        check("Eels swim.", ["word " * 300_000])
