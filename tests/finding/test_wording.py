"""Topics as they are typed in other languages."""

from quoth.retrieval.queries import parts
from quoth.retrieval.subject import subject
from tests.finding.samples import heading, page


def test_a_space_in_chinese_parts_two_questions():
    assert parts("新买的窑 要烧多久 釉裂了怎么补") == ["新买的窑 要烧多久", "釉裂了怎么补"]
    assert parts("窑炉 温度 多少") == ["窑炉 温度 多少"]


def test_a_german_noun_is_not_the_subject_for_its_capital_alone():
    pages = [page("Der Ofen", heading("Regeln für den Ofen"), "Der Ofen kühlt einen Tag lang ab.")]
    asked = "Für unseren Aushang, in kurzen Sätzen: Wie lange muss der Ofen abkühlen"
    assert subject(asked, pages) == ["Ofen"]
