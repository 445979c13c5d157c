"""Telling the rows that total others, which a sum would count twice."""

import re
from collections.abc import Iterator, Sequence

from quoth.checking.sums.columns import Column

_TOTAL = re.compile(
    r"\b(?:(?:sub-?)?tota(?:ls?|les?|ux)|sum|suma|summe|gesamt\w*|insgesamt|итого|всего)\b"
    r"|[合总總小][计計]|[합총소]계",
    re.IGNORECASE,
)
_ONLY_TOTAL = re.compile(rf"(?:grand )?(?:{_TOTAL.pattern})[:：]?", re.IGNORECASE)
_ROUNDING, _EXACTLY = 0.005, 1e-9
_FEWEST_ABOVE_A_NAMELESS_TOTAL = 4


def names_a_total(text: str) -> bool:
    return _TOTAL.search(text) is not None


def totals_among(rows: Sequence[Sequence[str]], columns: Sequence[Column]) -> Iterator[int]:
    """It takes two signs of a name, a sum and a missing cell: Total is a firm, and 3 is 1 + 2."""
    figures = [column.values for column in columns if column.kind == "number"]
    labels = [at for at, column in enumerate(columns) if column.kind != "number"]
    whole, part = _Running(len(figures)), _Running(len(figures))
    for at, row in enumerate(rows):
        own = [value if isinstance(value := values[at], int | float) else 0 for values in figures]
        is_named, is_last = names_a_total("\t".join(row)), at == len(rows) - 1
        if is_named or (is_last and at >= _FEWEST_ABOVE_A_NAMELESS_TOTAL):
            name = " ".join(filter(None, (row[column] for column in labels))) or row[0]
            has_gap = any(above and not cell for above, cell in zip(rows[at - 1], row, strict=True))
            margin = _ROUNDING if is_named else _EXACTLY
            sums = max(whole.equalled(own, margin), part.equalled(own, margin))
            if _ONLY_TOTAL.fullmatch(name):
                is_total = sums or has_gap or is_last
            else:
                is_total = sums and (has_gap or (is_named and sums == sum(map(bool, own))))
            if is_total:
                part = _Running(len(figures))
                yield at
                continue
        whole.add(own)
        part.add(own)


class _Running:
    """Each column's sum over some rows."""

    def __init__(self, width: int):
        self._sums, self._rows = [0.0] * width, 0

    def add(self, figures: Sequence[float]) -> None:
        self._sums = [total + figure for total, figure in zip(self._sums, figures, strict=True)]
        self._rows += 1

    def equalled(self, figures: Sequence[float], margin: float) -> int:
        """Return how many of the figures are their column's sum. One row has none."""
        pairs = zip(figures, self._sums, strict=True) if self._rows > 1 else ()
        return sum(abs(figure - total) < margin * abs(figure) for figure, total in pairs)
