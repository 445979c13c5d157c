"""A scripted judge. It passes its exam, and then goes by shared words unless told otherwise."""

import re

from tests.support.chat import calls, computed

EXAM = ["1 unconfirmed: only in winter", "2 E1.1 supported", "3 unconfirmed: not there"]


def is_exam(request):
    return "Ferry notice" in request.text


def sentences_in(request):
    """Return the sentences that the request asks about, by their numbers."""
    draft = request.messages[1]["content"].partition("Check:\n")[2].partition("\n\nFigures that")[0]
    _, *rest = re.split(r"<(\d+)>\s", draft)
    return {
        n: re.sub(r"\[\w+\]", "", text).strip(" |#-\n")
        for n, text in zip(rest[::2], rest[1::2], strict=True)
    }


def parts_in(request):
    shown = request.messages[1]["content"].partition("Check:\n")[0]
    passages = re.findall(r"^\[(E\d+)\] (.*?)(?=^\[E\d|\n\n|\Z)", shown, re.MULTILINE | re.DOTALL)
    return {
        f"{name}.{number}": text
        for name, passage in passages
        for number, text in re.findall(r"\{(\d+)\}([^{]*)", passage)
    }


def judge(rulings=None, otherwise=None):
    """Return the judge's replies. `rulings` has the verdict on a sentence that holds some words.

    In a verdict, * stands for the part of a passage that is most like the sentence.
    """

    def line(text, parts):
        words = set(re.findall(r"\w+", text.lower()))
        shared = {at: len(words & set(re.findall(r"\w+", it.lower()))) for at, it in parts.items()}
        best = max(shared, key=shared.get, default="")
        is_there = shared.get(best, 0) >= 0.8 * len(words)
        usual = otherwise or ("* supported" if is_there else "unconfirmed: It is not there.")
        told = (verdict for key, verdict in (rulings or {}).items() if key in text)
        return next(told, usual).replace("*", best, 1)

    def reply(request):
        if is_exam(request):
            return calls("submit_verdicts", verdicts=EXAM)
        text, parts = request.messages[1]["content"], parts_in(request)
        lines = [
            f"{number} {line(sentence, parts)}"
            for number, sentence in sentences_in(request).items()
            if not _only_names(number, text) or any(key in sentence for key in rulings or ())
        ]
        return calls("submit_verdicts", verdicts=lines)

    return computed(reply).when(tool="submit_verdicts").always()


def _only_names(number, prompt):
    """Whether it is a heading, or a table's cell that cites nothing."""
    return re.search(rf"# <{number}>|\| <{number}> [^|\[]*\|", prompt)


def approves_anything():
    def reply(request):
        first = next(iter(parts_in(request)), "")
        lines = [f"{number} {first} supported" for number in sentences_in(request)]
        return calls("submit_verdicts", verdicts=lines)

    return computed(reply).when(tool="submit_verdicts").always()
