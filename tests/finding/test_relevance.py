from quoth.retrieval.relevance import relevance


def test_the_judge_tells_a_subject_from_its_neighbour():
    texts = [
        f"{drug}: The most that an adult may take is 3 g a day." for drug in ("Alvarin", "Bexolol")
    ]
    right, wrong = relevance("What is the maximum daily dose of Alvarin?", texts)
    assert right > wrong + 4


def test_the_judge_reads_across_languages():
    texts = ["Honey is taken from the hive in August.", "A kiln must cool for a day."]
    right, wrong = relevance("什么时候收获蜂蜜？", texts)
    assert right > wrong + 2
