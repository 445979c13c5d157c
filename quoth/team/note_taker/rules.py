"""The note-taker with no model: what the digest quotes under each heading becomes a note."""

import re
from collections import Counter
from collections.abc import Sequence

from pydantic import JsonValue

from quoth.agent.messages import Call
from quoth.document.blocks import paragraphs_of, sentences_of
from quoth.document.report import with_headings
from quoth.document.sentence import Sentence
from quoth.records.documents import Passage
from quoth.team.editor.material import Material
from quoth.team.quotes import Digest
from quoth.team.quotes.excerpts import word_count
from quoth.team.quotes.layout import heading_of, title_of
from quoth.text.sentences import sentence_spans
from quoth.text.terms import CJK, terms

_NOTES = 5
_STATEMENTS = 5
_TAGS = 3
_NAME = re.compile(r"[^\W\d_][\w-]{2,}")


def quoted_notes(material: Material, digest: Digest, related: Sequence[str]) -> list[Call]:
    blocks = (*digest.summary, *(it for own in digest.sections for it in with_headings(own)))
    passages = {item.id: item.passage for item in material.evidence}
    subjects: dict[str, list[Sentence]] = {}
    for quote in dict.fromkeys(sentences_of(paragraphs_of(blocks))):
        passage = passages[quote.evidence[0]]
        is_statement = word_count(quote.text) > 2 and not quote.text.endswith((":", "："))
        # Anything less would be checked as a claim, by a model that quote mode need not load.
        if is_statement and has_whole(passage.text, quote.text):
            subjects.setdefault(_title(passage), []).append(quote)
    fullest = sorted(subjects, key=lambda title: -min(len(subjects[title]), _STATEMENTS))
    return [
        call
        for title in fullest[:_NOTES]
        for call in _calls(material, title, subjects[title][:_STATEMENTS], related)
    ]


def has_whole(passage: str, quote: str) -> bool:
    """Part of a sentence can say the opposite of the whole, and so is checked as a claim."""
    start, bounds = passage.find(quote), sentence_spans(passage)
    return start in {at for at, _ in bounds} and start + len(quote) in {at for _, at in bounds}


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


def _title(passage: Passage) -> str:
    """A heading such as "Limits" needs its page's title to stand alone in a notebook."""
    return ": ".join(filter(None, (title_of(passage.source), heading_of(passage))))


def _tags(topic: str, text: str) -> list[str]:
    """Return the topic's words that the note uses most."""
    used = Counter(terms(text))
    names = dict.fromkeys(_NAME.findall(CJK.sub(" ", topic.lower())))
    counts = Counter({name: used[terms(name)[0]] for name in names if terms(name)})
    return [name for name, count in counts.most_common(_TAGS) if count > 1]
