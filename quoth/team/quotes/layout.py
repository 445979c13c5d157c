"""Setting excerpts out as sections, in their sources' order and under their sources' headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from quoth.document.blocks import Block, Code, Heading, Paragraph, bullets
from quoth.document.report import Section
from quoth.document.sentence import Sentence, Verdict, wording
from quoth.records.documents import Source
from quoth.team.quotes.excerpts import Excerpt
from quoth.text.terms import words

_MAX_HEADING_CHARACTERS = 70
_NUMBERING = re.compile(
    r"^(?:(?:chapter|section|part|appendix) |第 ?)?(?:[A-Z]\.)?\d[\d.]*(?:[.)]| ?[章节])\s+"
    r"|^\d+(?:\.\d+)+\s+",
    re.IGNORECASE,
)
_SITE = re.compile(r"(?<=\S)\s+[|·•—–-]\s+[^|·•—–]+$")
_EMPTY_HEADINGS = frozenset(
    re.findall(
        r"\S+",
        "abstract caution contents description details discussion example examples important "
        "introduction name note notes options overview parameters remarks summary synopsis tip "
        "usage warning 介绍 简介 概述 提示 注意 小心 警告",
    )
)


def by_source(chosen: Sequence[Excerpt]) -> tuple[Section, ...]:
    """Return a section for each source, the one that gave most first."""
    return tuple(
        Section(heading=title_of(source), parts=tuple(_headed(own, title_of(source), named=True)))
        for source, own in _grouped(chosen)
    )


def under(heading: str, chosen: Sequence[Excerpt]) -> tuple[Section, ...]:
    """Return one section, in which each source is named where its excerpts begin."""
    parts = [
        part
        for source, own in _grouped(chosen)
        for part in _headed(own, title_of(source), named=False)
    ]
    return (Section(heading=heading, parts=tuple(parts)),) if parts else ()


def parts_of(ordered: Sequence[Excerpt]) -> Iterator[Block]:
    """Yield a paragraph for each passage's sentences, and lists and code as they stood."""
    for (_, kind), run in groupby(ordered, key=lambda each: (each.evidence.id, each.kind)):
        same = list(run)
        if kind == "item":
            items = groupby(same, key=lambda each: each.block)
            yield bullets(tuple(map(_quote, item)) for _, item in items)
        elif kind == "code":
            yield from (Code(_quote(each)) for each in same)
        else:
            yield Paragraph(tuple(map(_quote, same)))


def title_of(source: Source) -> str:
    """Return the title without its numbering or the name of its site."""
    title = _NUMBERING.sub("", source.title)
    bare = _SITE.sub("", title)
    return _short(bare if " " in bare else title)


def heading_of(excerpt: Excerpt) -> str:
    """Return the nearest heading that tells a reader something which the title does not."""
    title = set(words(excerpt.evidence.passage.source.title))
    for heading in filter(None, (excerpt.term, *reversed(excerpt.evidence.passage.headings))):
        bare = _NUMBERING.sub("", heading).strip(" :：")
        if bare.casefold() not in _EMPTY_HEADINGS and not set(words(bare)) <= title:
            return _short(bare)
    return ""


def _grouped(chosen: Sequence[Excerpt]) -> list[tuple[Source, list[Excerpt]]]:
    groups: dict[str, list[Excerpt]] = {}
    for each in chosen:
        groups.setdefault(each.evidence.passage.source.id, []).append(each)
    for own in groups.values():
        own.sort(key=lambda each: each.evidence.passage.start + each.start)
    fullest = sorted(groups.values(), key=lambda own: -len(own))
    return [(own[0].evidence.passage.source, own) for own in fullest]


def _headed(ordered: Sequence[Excerpt], title: str, *, named: bool) -> Iterator[Block]:
    by_heading: dict[str, list[Excerpt]] = {"": []}  # What has no heading must not follow one.
    for each in ordered:
        by_heading.setdefault(heading_of(each), []).append(each)
    for heading, own in by_heading.items():
        if own:
            shown = heading if named else ": ".join(filter(None, (title, heading)))
            yield from [Heading(wording(shown), 3)] if shown else []
            yield from parts_of(own)
            named = True


def _short(heading: str) -> str:
    if len(heading) > _MAX_HEADING_CHARACTERS // 2:
        heading = re.sub(r"(?<=\w)\(.{12,}", "()", heading).split(" [")[0]
    if len(heading) > _MAX_HEADING_CHARACTERS:
        heading = heading[:_MAX_HEADING_CHARACTERS].rsplit(" ", 1)[0] + "…"
    return heading


def _quote(excerpt: Excerpt) -> Sentence:
    cited = (excerpt.evidence.id,)
    return Sentence(text=excerpt.text, evidence=cited, kind="quote", verdict=Verdict.SUPPORTED)
