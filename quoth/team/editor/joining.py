"""Joining what writers wrote at once: two can share a heading, or say the same thing."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from quoth.document.report import Part, Section, Sentence, sentences_of
from quoth.team.review.signposts import is_lead_in


def joined(sections: Iterable[Section]) -> tuple[Section, ...]:
    """Keep the first of the sentences that say the same. Tables and steps stay whole.

    So do a lead-in and its list: "Avoid these:" turns each item into its opposite.
    """
    said: set[str] = set()

    def once(sentence: Sentence) -> list[Sentence]:
        wording = _wording(sentence)
        is_new = wording not in said
        said.add(wording)
        return [sentence] if is_new or _introduces(sentence) else []

    def thinned(piece: Section) -> Iterator[Part]:
        heading, introduced = "", False
        for part in piece.parts:
            may_thin = part.kind == "paragraph" or (part.kind == "bullets" and not introduced)
            left = part.revised(once) if may_thin else part
            introduced = any(map(_introduces, list(sentences_of([part]))[-1:]))
            # The heading of a part that is gone still stands over those after it.
            heading = part.heading or heading
            if left.lines:
                yield left.model_copy(update={"heading": heading})
                heading = ""

    kept = (
        Section(heading=heading, parts=tuple(part for each in pieces for part in thinned(each)))
        for heading, pieces in groupby(sections, key=lambda section: section.heading)
    )
    return tuple(section for section in kept if section.parts)


def _introduces(sentence: Sentence) -> bool:
    return sentence.is_label or is_lead_in(sentence.text)


def _wording(sentence: Sentence) -> str:
    """Signs count, or "x < 5" would repeat "x > 5", and "C#" would repeat "C++"."""
    return " ".join(sentence.text.replace("`", "").casefold().split()).rstrip(".!。！")
