"""Fits the weights in checking/meaning.py: `python -m benchmarks.claims.fit DATA`."""

import sys
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from benchmarks.claims.__main__ import rows_of
from quoth.checking.exact import exact_fault
from quoth.checking.meaning import WEIGHTS, Comparison
from quoth.checking.spelling import plain
from quoth.checking.tables import with_tabs

HARM = 1.5
"""How many faithful claims left unconfirmed are as bad as one wrong claim passed."""


def main(data: Path) -> None:
    # Every third pair of the planted rows, so that they do not outweigh the others.
    planted = [row for at, row in enumerate(rows_of("tuning", data)) if at // 2 % 3 == 0]
    # WiCE has the only long claims, and the only labels by people, but few rows.
    real = rows_of("wice-tuning", data) * 3
    signals, labels = [], []
    for row in (*rows_of("hard-tuning", data), *real, *planted):
        claim, passages = plain(row.claim), [with_tabs(plain(each)) for each in row.passages]
        if not exact_fault(claim, passages):
            comparison = Comparison(claim, passages)
            found = comparison.signals()
            if found["entailed"] <= 0 or not any(comparison.doubts()):
                signals.append([found[name] for name in WEIGHTS])
                labels.append(row.supported)
    model = LogisticRegression(C=3, fit_intercept=False, class_weight={False: HARM}, max_iter=999)
    weights = model.fit(signals, labels).coef_[0].round(2).tolist()
    print(dict(zip(WEIGHTS, weights, strict=True)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
