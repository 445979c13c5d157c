"""The note-taker with no model: each group of quotes in the digest becomes a note."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pydantic import JsonValue

from quoth.agent.messages import Call
from quoth.document.blocks import sentences_of
from quoth.document.report import Section
from quoth.document.sentence import Sentence, text_of
from quoth.records.documents import Source
from quoth.team.editor.material import Material
from quoth.team.quotes import Digest
from quoth.team.quotes.layout import title_of
from quoth.text.terms import CJK, terms

_NOTES = 5
_STATEMENTS = 5
_TAGS = 3
_NAME = re.compile(r"[^\W\d_][\w-]{2,}")


def quoted_notes(material: Material, digest: Digest, related: Sequence[str]) -> list[Call]:
    sections = [section for share in digest.sections for section in share]
    sections = sections or [Section(heading=material.plan.title, parts=digest.summary)]
    subjects: dict[str, list[Sentence]] = {}
    for heading, quotes in (each for section in sections for each in _headed(section)):
        subjects.setdefault(_title(heading, _main_source(material, quotes)), []).extend(quotes)
    fullest = sorted(subjects, key=lambda title: -min(len(subjects[title]), _STATEMENTS))
    return [
        call
        for title in fullest[:_NOTES]
        for call in _calls(material, title, subjects[title][:_STATEMENTS], related)
    ]


def _headed(section: Section) -> Iterator[tuple[str, list[Sentence]]]:
    """Yield each stretch of prose with the heading that it stands under."""
    heading = section.heading
    for part in section.parts:
        if part.kind == "heading":
            heading = text_of(part.line)
        elif part.kind not in ("table", "code"):
            whole = [each for each in sentences_of([part]) if not each.text.endswith((":", "："))]
            if whole:
                yield heading.rstrip("."), whole


def _calls(
    material: Material, title: str, quotes: Sequence[Sentence], related: Sequence[str]
) -> list[Call]:
    statements: JsonValue = [{"text": each.text, "evidence": [*each.evidence]} for each in quotes]
    if title in related:
        return [Call("extend_note", {"title": title, "statements": statements})]
    tags: JsonValue = [*_tags(material.brief.topic, f"{title} {' '.join(q.text for q in quotes)}")]
    kin = (other for other in related if len(set(terms(other)) & set(terms(title))) > 1)
    return [
        Call("write_note", {"title": title, "statements": statements, "tags": tags}),
        *(Call("link_notes", {"title": title, "other_title": other}) for other in kin),
    ]


def _main_source(material: Material, quotes: Sequence[Sentence]) -> Source:
    sources = {item.id: item.passage.source for item in material.evidence}
    cited = Counter(sources[name] for quote in quotes for name in quote.evidence)
    return cited.most_common(1)[0][0]


def _title(heading: str, source: Source) -> str:
    """A heading such as "Limits" needs its page's title to stand alone in a notebook."""
    page = title_of(source)
    words = set(terms(heading))
    if len(words) > 3 or set(terms(page)) <= words:
        return heading
    return page if words <= set(terms(page)) else f"{page}: {heading}"


def _tags(topic: str, text: str) -> list[str]:
    """Return the topic's words that the note uses most."""
    used = Counter(terms(text))
    names = dict.fromkeys(_NAME.findall(CJK.sub(" ", topic.lower())))
    counts = Counter({name: used[terms(name)[0]] for name in names if terms(name)})
    return [name for name, count in counts.most_common(_TAGS) if count > 1]
