"""Scores `check`, with no chat model: `python -m benchmarks.claims DATA`.

DATA is a folder with claims-wice, claims-expertqa and the corpora xquad-en, xquad-zh and cmrc,
each as NAME.jsonl.gz, and with saved news pages as pages/ID.html.gz. The checker was tuned on
hard-tuning.json, tuning.txt and half of WiCE's articles.
"""

import argparse
import json
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from benchmarks.claims.planted import Row, planted_rows, table
from quoth.checking import Finding, check, warm
from quoth.records import digest

Scored = list[tuple[Row, Finding]]


def rows_of(name: str, data: Path) -> list[Row]:
    """WiCE is split by article, so that no article is in both halves."""
    if name.startswith("hard"):
        rows = json.loads(Path(__file__).with_name(f"{name}.json").read_bytes())
        return [Row(row["claim"], row["passages"], row["faithful"], row["kind"]) for row in rows]
    if not name.startswith(("wice", "expertqa")):
        return list(planted_rows(name, data))
    source, _, half = name.partition("-")
    return [
        Row(row["claim"], row["evidence"], row["supported"])
        for row in table(data / f"claims-{source}.jsonl.gz")
        if half in ("", _half(row["topic"]))
    ]


def _half(topic: str) -> str:
    return "held" if int(digest(topic), 16) % 2 else "tuning"


def score(rows: Iterable[Row], *, show_misses: bool) -> Scored:
    scored = []
    for row in rows:
        finding = check(row.claim, row.passages)
        scored.append((row, finding))
        if show_misses and finding.supported != row.supported:
            print(f"  {finding.verdict}: {row.claim}\n    {finding.reason}")
    return scored


def print_line(name: str, scored: Scored) -> None:
    kept = [found.supported for row, found in scored if row.supported]
    passed = [found.supported for row, found in scored if not row.supported]
    wronged = sum(row.supported and found.verdict == "contradicted" for row, found in scored)
    shares = (f"{sum(each)}/{len(each)} ({mean(each):.0%})" for each in (kept, passed))
    balanced = (mean(kept) + 1 - mean(passed)) / 2
    print(f"| {name} | {' | '.join(shares)} | {wronged} | {balanced:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["hard-a", "hard-b", "fresh", "wice-held"])
    parser.add_argument("--misses", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    warm("en")
    print("| Rows | Faithful, supported | Wrong, supported | Faithful, contradicted | Balanced |")
    print("|---|---|---|---|---|")
    started, count = time.process_time(), 0
    for name in options.sets:
        scored = score(rows_of(name, options.data), show_misses=options.misses)
        print_line(name, scored)
        others = [each for each in scored if each[0].languages != "en"]
        if len(others) > len(scored) / 20:
            print_line(f"{name}, not English", others)
        count += len(scored)
    print(f"\n{1000 * (time.process_time() - started) / count:.0f} ms of CPU a claim")


if __name__ == "__main__":
    main()
