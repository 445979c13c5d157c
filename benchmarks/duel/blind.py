"""Reports side by side under shuffled letters, and the sum of a judge's scores."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from benchmarks.duel.relay import Json
from benchmarks.testbed import Topic
from quoth.labels import labels, languages

POINTS = ("coverage", "insight", "fit", "reading")
_ABOUT = "|".join(re.escape(labels(language).about) for language in languages())
# Only Quoth says how it checked a report, so that would tell a judge whose it is.
_TELLING = re.compile(
    rf"^## (?:{_ABOUT})\n.*?(?=^## |^\[\^|\Z)|<!--.*?-->|#:~:text=[^)\s>]*",
    re.MULTILINE | re.DOTALL,
)
_BYLINE = re.compile(r"^\d{4}-\d\d-\d\d · .*\n", re.MULTILINE)


def lay_out(topics: Iterable[Topic], root: Path, out: Path) -> dict[str, dict[str, str]]:
    """Copy each ROOT/SYSTEM/ID/report.md to OUT/ID/LETTER.md, and return whose each letter is."""
    key: dict[str, dict[str, str]] = {}
    for topic in topics:
        reports = sorted(root.glob(f"*/{topic['id']}/report.md"))
        if len(reports) < 2:
            continue
        random.shuffle(reports)
        (folder := out / topic["id"]).mkdir(parents=True, exist_ok=True)
        (folder / "request.txt").write_text(topic["topic"], "utf-8")
        for letter, report in zip("ABCDEF", reports, strict=False):
            text = _TELLING.sub("", _BYLINE.sub("", report.read_text("utf-8")))
            (folder / f"{letter}.md").write_text(text or "(No report was written.)", "utf-8")
            key.setdefault(topic["id"], {})[letter] = report.parents[1].name
    return key


def tally(out: Path, key: dict[str, dict[str, str]]) -> dict[str, Json]:
    """Return each system's mean scores, its statements, and how often it beat each other one."""
    scores: dict[str, list[Json]] = defaultdict(list)
    wins: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for name, letters in key.items():
        judged = json.loads((out / name / "scores.json").read_bytes())
        ranking = [letters[letter] for letter in judged["ranking"]]
        for letter, system in letters.items():
            scores[system].append(judged[letter])
            for beaten in ranking[ranking.index(system) + 1 :]:
                wins[system][beaten] += 1
    return {system: _summed(own) | {"preferred_to": wins[system]} for system, own in scores.items()}


def _summed(scores: list[Json]) -> Json:
    means = {point: round(mean(each[point] for each in scores), 2) for point in POINTS}
    counts = {
        it: sum(each.get(it, 0) for each in scores) for it in ("upheld", "unsourced", "wrong")
    }
    return {"topics": len(scores), **means, "mean": round(mean(means.values()), 2), **counts}
