"""Scores `check` on planted errors, WiCE and ExpertQA: `python -m benchmarks.claims DATA`.

DATA is a folder with claims-wice, claims-expertqa and the corpora xquad-en, xquad-zh and cmrc,
each as NAME.jsonl.gz, and with saved news pages as pages/ID.html.gz. The checker was tuned on
tuning.txt and on half of WiCE's articles.
"""

import argparse
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from benchmarks.claims.planted import Row, planted_rows, table
from quoth.checking import check, warm
from quoth.records import digest

Scored = list[tuple[Row, bool]]


def labelled_rows(name: str, data: Path) -> list[Row]:
    """Split by article, so that no article is in both halves."""
    return [
        Row(row["claim"], row["evidence"], row["supported"], _half(row["topic"]))
        for row in table(data / f"claims-{name}.jsonl.gz")
    ]


def _half(topic: str) -> str:
    return "held out" if int(digest(topic), 16) % 2 else "tuning"


def score(rows: Iterable[Row], *, show_misses: bool) -> Scored:
    scored = []
    for row in rows:
        finding = check(row.claim, row.passages)
        scored.append((row, finding.supported == row.supported))
        if show_misses and not scored[-1][1]:
            print(f"  {finding.verdict}: {row.claim}\n    {finding.reason}")
    return scored


def print_line(name: str, scored: Scored) -> None:
    kept = [right for row, right in scored if row.supported]
    caught = [right for row, right in scored if not row.supported]
    shares = (f"{sum(each)}/{len(each)} ({mean(each):.1%})" for each in (kept, caught))
    print(f"| {name} | {' | '.join(shares)} | {(mean(kept) + mean(caught)) / 2:.3f} |", flush=True)


def print_groups(name: str, scored: Scored, *fields: str) -> None:
    print_line(name, scored)
    for field in fields:
        for value in sorted({getattr(row, field) for row, _ in scored}):
            group = [each for each in scored if getattr(each[0], field) == value]
            print_line(f"{name}: {value}", group)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["scored", "fresh", "wice", "expertqa"])
    parser.add_argument("--misses", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    warm("en")
    print("| Rows | Faithful, called supported | Wrong, not called supported | Balanced |")
    print("|---|---|---|---|")
    started, count = time.process_time(), 0
    for name in options.sets:
        planted = name not in ("wice", "expertqa")
        rows = (planted_rows if planted else labelled_rows)(name, options.data)
        scored = score(rows, show_misses=options.misses)
        groups = ("languages", "kind") if planted else ("kind",) if name == "wice" else ()
        print_groups(name, scored, *groups)
        count += len(scored)
    print(f"\n{1000 * (time.process_time() - started) / count:.0f} ms of CPU a claim")


if __name__ == "__main__":
    main()
