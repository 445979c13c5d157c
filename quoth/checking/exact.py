"""The rules that need no model, and that no model may overrule."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from quoth.checking.finding import Finding
from quoth.checking.names import name_faults
from quoth.checking.numbers import number_faults, numbers_in
from quoth.checking.quotations import address_faults, quotation_faults
from quoth.checking.spelling import plain
from quoth.text.language import language_of

language = lru_cache(maxsize=1024)(language_of)


def exact_fault(claim: str, passages: Sequence[str]) -> Finding | None:
    """Return the gravest breach of an exact rule, if there is one."""
    return min(_faults(plain(claim), [*map(plain, passages)]), key=_lightness, default=None)


def unsourced_numbers(claim: str, passages: Sequence[str]) -> list[tuple[range, Finding]]:
    """Return where the claim has a figure or date that no passage has. All must be `plain`."""
    evidence = [numbers_in(passage, language(passage)) for passage in passages]
    return list(number_faults(numbers_in(claim, language(claim)), evidence))


def is_translated(claim: str, passages: Sequence[str]) -> bool:
    return any(language(passage) != language(claim) for passage in passages)


def _faults(claim: str, passages: list[str]) -> Iterator[Finding]:
    evidence = "\n".join(passages)
    yield from address_faults(claim, evidence)
    # Across languages ordinary names are translated too, and in German every noun has a capital.
    capitals = language(claim) != "de" and not is_translated(claim, passages)
    yield from quotation_faults(claim, evidence, titles=capitals)
    yield from (finding for _, finding in unsourced_numbers(claim, passages))
    undated = numbers_in(claim, language(claim)).undated
    yield from name_faults(undated, evidence, capitals=capitals)


def _lightness(finding: Finding) -> tuple[bool, bool, bool]:
    return finding.publishable, finding.verdict != "contradicted", finding.fault == "unsettled"
