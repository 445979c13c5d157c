"""A claim with its neighbour's figure. If a passage passes that too, it has confirmed neither."""

from collections.abc import Iterator

from quoth.checking.exact import numbers_of
from quoth.checking.figures import Figure
from quoth.checking.spelling import plain


def twins(claim: str, quoted: str) -> Iterator[str]:
    """Yield the claim with each figure that stands next to its own in the source's series."""
    ours, theirs = numbers_of(plain(claim)), numbers_of(plain(quoted))
    amounts = [each for each in ours.figures if each.value and not each.is_year]
    for stated in amounts[:1]:
        series = [it for it in theirs.figures if it.value and _is_alike(it, stated)]
        own = {_nearest(series, each) for each in amounts} if series else set()
        at = _nearest(series, stated) if series else 0
        for rival in (
            series[it] for it in (at - 1, at + 1) if 0 <= it < len(series) and it not in own
        ):
            if rival.value != series[at].value:
                written = theirs.text[rival.start : rival.end].strip()
                yield f"{ours.text[: stated.start]}{written}{ours.text[stated.end :]}"


def _is_alike(other: Figure, stated: Figure) -> bool:
    measures = {each.unit and each.unit.measure for each in (other, stated)}
    return len(measures) == 1 and not other.is_year


def _nearest(series: list[Figure], stated: Figure) -> int:
    gaps = [abs(float(each.value or 0) - float(stated.value or 0)) for each in series]
    return gaps.index(min(gaps))
