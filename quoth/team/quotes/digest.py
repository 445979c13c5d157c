"""A report in the sources' own words: the answer to each part, and then the passages behind it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from quoth.document.blocks import Block, Blocks, Heading, Paragraph, all_text
from quoth.document.report import Section
from quoth.document.sentence import Span, from_spans, plain
from quoth.handoffs import Depth, Plan, Question
from quoth.labels import Labels, labels
from quoth.records import Record
from quoth.records.documents import Evidence, Passage, Source
from quoth.retrieval.passages import whole
from quoth.retrieval.queries import is_question
from quoth.retrieval.ranking import JUDGED
from quoth.retrieval.selection import in_turn, votes
from quoth.team.answerable import Asked
from quoth.team.quotes.answers import Answer
from quoth.team.quotes.excerpts import Excerpt, blocks_of, joined, novelty, unsaid, word_count
from quoth.team.quotes.layout import heading_of, name_of, place_of, quoted, strong
from quoth.team.quotes.standing import Standing
from quoth.text.terms import CJK

WORDS: dict[Depth, int] = {"quick": 500, "standard": 1460, "deep": 3000}
_SIZE_BIAS = 0.5
_WEIGHED = 10
_FEWEST_WORDS = 20
_PLEASE = re.compile(r"^(?:(?:Then|Also) )?(?:I need|I want|[Gg]ive me|[Tt]ell me|[Aa]dd) (?=\w)")
_A_POINT = 70
"""Words. A source takes more of them to make a point than a writer would."""
_LENGTH = re.compile(
    r"(?<![\d,.])(?:([1-9]\d{1,3})[ -]?(?:words?\b|Wörter|palabras|mots|字)"
    r"|([1-9]\d?) (?:bullet|sentence)s?\b)"
)


class Digest(Record):
    summary: Blocks = ()
    """Empty if nothing answers any part."""
    sections: tuple[tuple[Section, ...], ...]
    """For each of the plan's questions."""
    missing: tuple[str, ...] = ()
    """The questions that nothing answers."""


def digest(topic: str, plan: Plan, shares: Sequence[Sequence[Evidence]], depth: Depth) -> Digest:
    """Quote from each question's evidence, which is best first."""
    answers = _answers(topic, plan, shares)
    opened = _opened(plan, answers, more=True)
    if not opened.summary or (len(answers) == 1 and answers[0].is_lookup):
        return opened
    limits = (int(words or 0) or int(points) * _A_POINT for words, points in _LENGTH.findall(topic))
    room = min((WORDS[depth], *limits))
    room -= sum(word_count(each.text) for each in all_text(opened.summary))
    room -= word_count(plan.title) + sum(word_count(it.heading) for it in plan.questions)
    words, sections = labels(plan.language), list[tuple[Section, ...]]()
    for question, answer, own in zip(
        plan.questions, answers, _passages(topic, answers, room), strict=True
    ):
        if answers[1:]:
            parts = tuple(_set_out(answer, own, words))
            sections.append((Section(heading=_heading(question), parts=parts),) if parts else ())
        else:
            sections.append(tuple(_by_source(answer, own, words)))
    return opened.model_copy(update={"sections": tuple(sections)})


def reply(topic: str, plan: Plan, shares: Sequence[Sequence[Evidence]]) -> Digest:
    """Quote only what answers each question."""
    return _opened(plan, _answers(topic, plan, shares, is_brief=True), more=False)


def in_full(evidence: Sequence[Evidence]) -> Blocks:
    """Quote passages that were chosen already, each under the name of its source."""
    return tuple(
        block
        for item in evidence
        for block in (
            Heading(plain(name_of(item.passage.source))),
            *quoted([Excerpt(item, blocks_of(item.passage))], strong(heading_of(item.passage))),
        )
    )


def _answers(
    topic: str, plan: Plan, shares: Sequence[Sequence[Evidence]], *, is_brief: bool = False
) -> list[Answer]:
    everything = list(dict.fromkeys(item.passage for item in in_turn(*shares)))
    is_one_subject = all(question.question in topic for question in plan.questions)
    standing = Standing(topic, everything)
    answers: list[Answer] = []
    for question, share in zip(plan.questions, shares, strict=True):
        asked = Asked(question.question, topic, [item.passage for item in share], everything)
        own = standing if is_one_subject else Standing(asked.question, asked.passages[:JUDGED])
        told = [it for each in answers for it in each.opening]
        answers.append(Answer(asked, share, own, told, is_brief))
    return answers


def _opened(plan: Plan, answers: Sequence[Answer], *, more: bool) -> Digest:
    words, no_sections = labels(plan.language), ((),) * len(answers)
    parts = [it for it in zip(plan.questions, answers, strict=True) if not it[1].asked.is_remark]
    missing = tuple(question.question for question, answer in parts if not answer.opening)
    # The first part sets the subject. If that is missing, a weak answer to another is chance.
    answered = [it.asked for _, it in parts if it.opening and it.asked.is_answered]
    if not any(asked is answers[0].asked or asked.is_answered_well for asked in answered):
        return Digest(sections=no_sections, missing=tuple(it.question for it in plan.questions))
    found, lacking = list[Block](), list[Block]()
    for question, answer in parts:
        asked, heading = answer.asked, _heading(question)
        if not answer.opening or (more and not asked.is_answered):
            lack = words.only_near if answer.opening else words.gaps
            spans = (Span(heading, strong=True), Span(f" {lack}"))
            lacking.append(Paragraph((from_spans(spans, kind="wording"),)))
        else:
            found += (*[Paragraph(strong(heading))] * bool(parts[1:]), *_opening(answer, words))
    return Digest(summary=(*found, *lacking), sections=no_sections, missing=missing)


def _opening(answer: Answer, words: Labels) -> Iterator[Block]:
    for _, run in groupby(joined((*answer.opening, *answer.earlier)), key=_where):
        own = sorted(run, key=lambda each: each.passage.start)
        name = _name(answer, own[0].passage.source, words)
        yield from quoted(own, below=plain(f"— {place_of(own[0].passage, name)}"))


def _passages(topic: str, answers: Sequence[Answer], room: int) -> list[list[Excerpt]]:
    """Fill the room, and give each passage to the question that it answers best."""
    said = [it for answer in answers if answer.asked.is_answered for it in answer.opening]
    evidence = {item.passage: item for answer in answers for item in answer.evidence}
    rankings = [(at, own) for at, answer in enumerate(answers) for own in answer.further]
    homes: dict[Passage, int] = {}
    for at, passage in in_turn(*([(at, it) for it in own] for at, own in rankings)):
        homes.setdefault(passage, at)

    def shown(passage: Passage) -> list[Excerpt]:
        question = answers[homes[passage]].asked.wording
        return unsaid([evidence[it] for it in whole(passage, evidence)], question, said)

    chosen: list[list[Excerpt]] = [[] for _ in answers]
    worth = {
        passage: value / _cost(own) ** _SIZE_BIAS
        for passage, value in votes(own for _, own in rankings).items()
        if (own := shown(passage))
    }
    while worth and room > _FEWEST_WORDS:
        news = {it: novelty(it, said) for it in sorted(worth, key=worth.__getitem__)[-_WEIGHED:]}
        passage = max(news, key=lambda it: worth[it] * news[it])
        own, new = chosen[homes[passage]], shown(passage)
        worth = {it: value for it, value in worth.items() if it is not passage and news.get(it, 1)}
        if new and news[passage] and (cost := _cost(new, own)) <= room:
            room -= cost
            said += new
            own += new
    for own, answer in zip(chosen, answers, strict=True):
        order = [it.source for it in in_turn(*answer.further)]
        own.sort(key=lambda it: (order.index(it.passage.source), it.passage.start))
    return chosen


def _cost(new: Sequence[Excerpt], beside: Sequence[Excerpt] = ()) -> int:
    """Return about how many words are printed for them."""
    passage = new[0].passage
    named = [name_of(passage.source), heading_of(passage)]
    heads = (each.passage.with_heads().removesuffix(each.passage.text) for each in new)
    if any(_where(each) == _where(new[0]) for each in beside):
        named = []
    return word_count(" ".join((*named, *heads, *(each.text for each in new))))


def _set_out(answer: Answer, own: Sequence[Excerpt], words: Labels) -> Iterator[Block]:
    """Name each source once, and each heading of it."""
    above = None
    for (source, heading), run in groupby(own, key=_where):
        excerpts = list(run)
        place = place_of(excerpts[0].passage, _name(answer, source, words))
        yield from quoted(excerpts, strong(heading if source == above and heading else place))
        above = source


def _by_source(answer: Answer, own: Sequence[Excerpt], words: Labels) -> Iterator[Section]:
    for source, its in groupby(own, key=lambda each: each.passage.source):
        runs = groupby(its, key=_where)
        parts = (it for (_, heading), run in runs for it in quoted(list(run), strong(heading)))
        yield Section(heading=_name(answer, source, words), parts=tuple(parts))


def _where(excerpt: Excerpt) -> tuple[Source, str]:
    return excerpt.passage.source, heading_of(excerpt.passage)


def _name(answer: Answer, source: Source, words: Labels) -> str:
    name = name_of(source)
    return f"{name} ({words.superseded})" if source in answer.ranking.superseded else name


def _heading(question: Question) -> str:
    heading = _PLEASE.sub("", question.heading).removesuffix(".")
    mark = "？" if CJK.match(heading[-1:]) else "?"
    is_cut = is_question(heading) and heading[-1].isalnum()
    return heading[:1].upper() + heading[1:] + mark * is_cut
