"""A report in the sources' own words: the answer to each part, and then the passages behind it."""

from collections.abc import Iterator, Sequence

from quoth.document.blocks import Block, Blocks, Heading, Paragraph, all_text, sentences_of
from quoth.document.report import Section
from quoth.document.sentence import Sentence, plain
from quoth.handoffs import Depth, Plan, Question
from quoth.labels import Labels, labels
from quoth.records import Record
from quoth.records.documents import Evidence, Passage, Source
from quoth.retrieval.queries import is_question
from quoth.retrieval.selection import select, votes
from quoth.team.answerable import Asked
from quoth.team.quotes.answers import Answer
from quoth.team.quotes.excerpts import Excerpt, blocks_of, joined, word_count
from quoth.team.quotes.layout import heading_of, name_of, quoted, strong
from quoth.text.terms import coverage

WORDS: dict[Depth, int] = {"quick": 500, "standard": 1460, "deep": 3000}
_MOST_ROWS = 8
_MOST_CODE_CHARACTERS = 500
_IN_ITS_WORDS = 0.3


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
    room = WORDS[depth] - sum(word_count(each.text) for each in all_text(opened.summary))
    room -= sum(word_count(question.heading) for question in plan.questions)
    chosen = _passages(topic, answers, room, set(sentences_of(opened.summary)))
    words = labels(plan.language)
    if len(answers) == 1:
        by_source = _by_source(answers[0], chosen[0], words)
        sections = [tuple(Section(heading=name, parts=parts) for name, parts in by_source)]
    else:
        sections = [
            (Section(heading=_heading(question), parts=parts),) if parts else ()
            for question, answer, own in zip(plan.questions, answers, chosen, strict=True)
            for parts in [tuple(_headed(_by_source(answer, own, words)))]
        ]
    return opened.model_copy(update={"sections": tuple(sections)})


def reply(topic: str, plan: Plan, shares: Sequence[Sequence[Evidence]]) -> Digest:
    """Quote only what answers each question."""
    return _opened(plan, _answers(topic, plan, shares), more=False)


def in_full(evidence: Sequence[Evidence]) -> Blocks:
    """Quote passages that were chosen already, each under the name of its source."""
    return tuple(
        block
        for item in evidence
        for block in (
            Heading(plain(name_of(item.passage.source))),
            *quoted(Excerpt(item, blocks_of(item.passage)), above=strong(heading_of(item.passage))),
        )
    )


def _answers(topic: str, plan: Plan, shares: Sequence[Sequence[Evidence]]) -> list[Answer]:
    everything = [item.passage for share in shares for item in share]
    answers: list[Answer] = []
    for question, share in zip(plan.questions, shares, strict=True):
        asked = Asked(question.question, topic, [item.passage for item in share], everything)
        answers.append(Answer(asked, share, [it.text for each in answers for it in each.opening]))
    return answers


def _opened(plan: Plan, answers: Sequence[Answer], *, more: bool) -> Digest:
    words, no_sections = labels(plan.language), ((),) * len(answers)
    parts = [it for it in zip(plan.questions, answers, strict=True) if not _is_remark(it[1].asked)]
    missing = tuple(question.question for question, answer in parts if not answer.opening)
    if not any(answer.opening and answer.asked.is_answered for _, answer in parts):
        return Digest(sections=no_sections, missing=tuple(it.question for it in plan.questions))
    summary: list[Block] = []
    is_any_direct = any(answer.asked.is_answered_directly for _, answer in parts)
    for question, answer in parts:
        asked = answer.asked
        is_near = not (asked.is_answered_directly if is_any_direct else asked.is_answered)
        lack = words.gaps if not answer.opening else words.only_near if is_near and more else ""
        summary += [Paragraph((*strong(_heading(question)), *plain(lack)))] if parts[1:] else []
        summary += () if lack else _opening(answer, words)
    return Digest(summary=tuple(summary), sections=no_sections, missing=missing)


def _is_remark(asked: Asked) -> bool:
    """A sentence after the question may ask for more, or only say how to answer."""
    if is_question(asked.question) or not asked.topic.partition(asked.question)[0].strip():
        return False
    echoed = any(coverage(asked.question, it.text) > _IN_ITS_WORDS for it in asked.bearing)
    return asked.question in asked.topic and not (echoed or asked.by_item)


def _opening(answer: Answer, words: Labels) -> Iterator[Block]:
    for each in joined((*answer.opening, *answer.earlier)):
        place = (_name(answer, each.passage.source, words), heading_of(each.passage))
        yield from quoted(each, below=plain(f"— {' › '.join(filter(None, place))}"))


def _passages(
    topic: str, answers: Sequence[Answer], room: int, said: set[Sentence]
) -> list[list[Excerpt]]:
    """Fill the room, and give each passage to the question that ranks it highest."""
    rankings = [
        list(it.asked.bearing) if it.opening and not _is_remark(it.asked) else [] for it in answers
    ]
    homes: dict[Passage, tuple[int, Excerpt]] = {}
    for place, number in sorted(
        (at, n) for n, own in enumerate(rankings) for at in range(len(own))
    ):
        answer, passage = answers[number], rankings[number][place]
        item = next(item for item in answer.evidence if item.passage == passage)
        homes.setdefault(passage, (number, _trimmed(item, answer.asked.wording, said)))

    def adds(passage: Passage) -> bool:
        return not said.issuperset(sentences_of(quoted(homes[passage][1])))

    worth = {passage: value for passage, value in votes(rankings).items() if adds(passage)}
    chosen: list[list[Excerpt]] = [[] for _ in answers]
    kept = set(select(worth, topic, room, lambda it: word_count(_shown(homes[it][1]))))
    for passage, (number, excerpt) in homes.items():
        chosen[number] += [excerpt] if passage in kept else []
    return chosen


def _trimmed(item: Evidence, question: str, said: set[Sentence]) -> Excerpt:
    """Leave out long code, what the opening has, and a long table's least telling rows."""
    text, blocks = item.passage.text, blocks_of(item.passage)
    rows = [block for block in blocks if block.kind == "row" and not block.head]
    rows.sort(key=lambda row: -coverage(question, text[row.start : row.end]))
    long = [it for it in blocks if it.kind == "code" and it.end - it.start > _MOST_CODE_CHARACTERS]
    prose = (it for it in blocks if it.kind == "paragraph")
    shown = [it for it in prose if said.issuperset(sentences_of(quoted(Excerpt(item, (it,)))))]
    left_out = (*rows[_MOST_ROWS:], *long, *shown)
    return Excerpt(item, tuple(it for it in blocks if it not in left_out))


def _shown(excerpt: Excerpt) -> str:
    """Return about all that is printed for it."""
    passage = excerpt.passage
    heads = passage.with_heads().removesuffix(passage.text)
    return " ".join((name_of(passage.source), heading_of(passage), heads, excerpt.text))


def _by_source(answer: Answer, own: Sequence[Excerpt], words: Labels) -> list[tuple[str, Blocks]]:
    """Return the best source first, and superseded ones last, each in its own order."""
    sources = dict.fromkeys(each.passage.source for each in own)
    found = []
    for source in sorted(sources, key=answer.is_superseded):
        blocks: list[Block] = []
        above = ""
        for each in sorted(own, key=lambda each: each.passage.start):
            if each.passage.source == source:
                heading = heading_of(each.passage)
                blocks += quoted(each, above=strong(heading) if heading != above else ())
                above = heading
        found.append((_name(answer, source, words), tuple(blocks)))
    return found


def _headed(named: Sequence[tuple[str, Blocks]]) -> Iterator[Block]:
    for name, blocks in named:
        yield from (Heading(plain(name), 3), *blocks)


def _name(answer: Answer, source: Source, words: Labels) -> str:
    name = name_of(source)
    return f"{name} ({words.superseded})" if answer.is_superseded(source) else name


def _heading(question: Question) -> str:
    heading = question.heading
    is_cut = is_question(heading) and heading[-1].isalnum()
    return (
        heading[0].upper()
        + heading[1:]
        + ("?" if heading.isascii() else "？" if heading[-1] > "\u2e80" else "?") * is_cut
    )
