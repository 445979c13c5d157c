"""Fit the shortlist's weights to topics with known facts: `python -m benchmarks.fitting`.

Each topic is researched with its `queries` and alone. The weights are those under which the
passages that hold its facts are likeliest. They belong in `quoth.retrieval.ranking.ODDS`.
"""

import argparse
import asyncio
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.quoting import empty_workspace
from benchmarks.testbed import SUITES, load_topics, serving_web
from benchmarks.testbed.score import coverage
from quoth.retrieval.pool import Pool
from quoth.retrieval.ranking import ODDS, shortlist

STEPS = 150
PENALTY = 0.3


def example(topic, rankings):
    """Return, for each query of one run, its passages' signs, their facts, and its share."""
    rows = []
    for pages, queries, asked in rankings:
        pool = Pool(pages)
        holds = np.zeros((len(pool.passages), len(topic["facts"])), "f4")
        for at, passage in enumerate(pool.passages):
            holds[at, coverage(topic, passage.text)] = 1
        for query in queries if pool.passages else ():
            signs = pool.signs(query, asked)
            columns = np.stack([signs[name] for name in ODDS], axis=1).astype("f4")
            rows.append((columns, holds, 1 / len(queries) / len(rankings)))
    return rows


def slope(rows, weights):
    """Return the gradient of the log of each fact's share of the ranking's weight."""
    shares, gradients = 1e-3, 0
    for signs, holds, part in rows:
        chances = np.exp(signs @ weights - (signs @ weights).max())
        chances /= chances.sum()
        shares += part * chances @ holds
        gradients += part * (holds.T * chances) @ (signs - chances @ signs)
    return (gradients / shares[:, None]).sum(axis=0)


def fit(examples):
    weights, scale = np.full(len(ODDS), 0.5, "f4"), 1e-6
    for _ in range(STEPS):  # AdaGrad
        step = sum(slope(rows, weights) for rows in examples if rows) - 2 * PENALTY * weights
        scale += step**2
        weights += step / np.sqrt(scale)
    return {name: round(float(weight), 1) for name, weight in zip(ODDS, weights, strict=True)}


async def rankings_of(web, topic, plan):
    with patch("quoth.team.researcher.read_pages.rank", side_effect=shortlist) as rank:
        async with empty_workspace(web) as assistant:
            await assistant.research(topic["topic"], plan=plan)
    return [call.args[:3] for call in rank.call_args_list]


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--also", nargs=2, metavar=("TOPICS", "PAGES"), action="append", default=[])
    beds = [(suite, None) for suite in SUITES] + parser.parse_args().also
    examples = []
    for suite, pages in beds:
        with serving_web(pages=pages and Path(pages)) as web:
            examples += [
                example(topic, await rankings_of(web, topic, plan))
                for topic in load_topics(suite)
                if topic["answerable"]
                for plan in (topic["queries"], None)
            ]
    print(fit(examples))


if __name__ == "__main__":
    asyncio.run(main())
