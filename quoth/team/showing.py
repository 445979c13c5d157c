"""Evidence and drafts as a model sees them."""

from collections.abc import Iterable, Sequence

from quoth.agent.budget import count_tokens
from quoth.document.report import Line, Part
from quoth.records.documents import Evidence, Source


def show_evidence(evidence: Iterable[Evidence]) -> str:
    """List passages under their sources, in reading order, so that a title is paid for once."""
    by_source: dict[str, list[Evidence]] = {}
    for item in evidence:
        by_source.setdefault(item.passage.source.id, []).append(item)
    return "\n\n".join(map(_show_source, by_source.values()))


def within(evidence: Iterable[Evidence], tokens: int) -> list[Evidence]:
    """Return the passages that fit in `tokens`, favouring the first."""
    kept = []
    for item in evidence:
        cost = count_tokens(f"[{item.id}] {item.passage.place}\n{item.passage.text}")
        if cost <= tokens:
            kept.append(item)
            tokens -= cost
    return kept


def show_parts(parts: Iterable[Part], tokens: int) -> str:
    """Return the first claims that fit in `tokens`, with their citations."""
    kept = []
    for line in (line for part in parts for line in _lines(part)):
        tokens -= count_tokens(line)
        if tokens < 0:
            break
        kept.append(line)
    return "\n".join(kept)


def _show_source(evidence: Sequence[Evidence]) -> str:
    source = evidence[0].passage.source
    lines, last_heading = [f"# {_name(source)}"], source.title
    for item in sorted(evidence, key=lambda item: item.passage.start):
        heading = next(reversed(item.passage.headings), source.title)
        place = "" if heading == last_heading else f"({heading}) "
        lines.append(f"[{item.id}] {place}{item.passage.text}".replace("\n\n", "\n"))
        last_heading = heading
    return "\n".join(lines)


def _name(source: Source) -> str:
    remarks = (source.published or source.year, "RETRACTED" if source.retracted else None)
    return ", ".join(str(piece) for piece in (source.title, *remarks) if piece)


def _lines(part: Part) -> list[str]:
    match part.kind:
        case "judgement" | "code":
            return []
        case "table":
            return [" | ".join(part.columns), *(" | ".join(map(_cited, row)) for row in part.rows)]
        case _:
            return [_cited((sentence,)) for line in part.lines for sentence in line]


def _cited(line: Line) -> str:
    return " ".join(
        sentence.text + "".join(f" [{cited}]" for cited in sentence.evidence) for sentence in line
    )
