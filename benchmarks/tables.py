"""How right and how quick `quoth table` is: `python -m benchmarks.tables score|scale`.

`score CASES.json` takes {name: {files, columns, truth}}, where `truth` has a row of texts for each
file, with null where the file does not say. It prints every cell beside its truth. Amounts are
compared by code, and any other filled cell is left for a reader to judge.
`scale FOLDER --column TEXT…` fills tables of 10 and of 100 of the folder's documents.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.duel.relay import PATIENCE_SECONDS, Relay
from benchmarks.files import held_by
from quoth.checking.figures import figures_in

AMOUNT_WORDS = 4


def table(home, files, columns, environment):
    """Return the command's result and its progress, its CPU seconds, and the most memory held."""
    options = [f"--sources={it}" for it in files] + [f"--column={it}" for it in columns]
    command = [sys.executable, "-m", "quoth", "table", "Comparison", *options, "--json"]
    environment = {**os.environ, "QUOTH_HOME": str(home), **environment}
    before, peak = os.times(), 0
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as told:
        process = psutil.Popen(command, env=environment, stdout=output, stderr=told)
        while process.poll() is None:
            peak = max(peak, held_by(process))
            time.sleep(0.1)
        output.seek(0), told.seek(0)
        if process.returncode not in (0, 3):
            raise subprocess.SubprocessError(told.read())
        return json.load(output), told.read(), sum(os.times()[2:4]) - sum(before[2:4]), peak


def grade(cell, truth):
    if not cell["evidence"]:
        return "right" if truth is None else "empty"
    given, true = (figures_in(text or "", "en") for text in (cell["text"], truth))
    is_amount = len(given) == len(true) == 1 and len(truth.split()) <= AMOUNT_WORDS
    if not is_amount or None in (given[0].value, true[0].value):
        return "to judge"
    leeway = max(given[0].last_place, true[0].last_place) / 2
    return "right" if abs(given[0].value - true[0].value) <= leeway else "to judge"


def score(name, case, calls, home):
    """With `calls`, the chat model's requests are files there, as in `benchmarks.duel`."""
    environment = {"QUOTH_MODEL": "none"}
    if calls:
        (folder := calls / name / "calls").mkdir(parents=True, exist_ok=True)
        relay = Relay(0, folder, replaying=False)
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        environment = {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{relay.server_port}/v1",
            "QUOTH_MODEL": "relay",
            "QUOTH_MODEL_PRICE": "1,5",
            "QUOTH_MODEL_TIMEOUT": str(PATIENCE_SECONDS),
            "QUOTH_CONTEXT_TOKENS": "128000",
        }
    result, *_ = table(home, case["files"], case["columns"], environment)
    grades = Counter()
    for row, truths in zip(result["table"]["rows"], case["truth"], strict=True):
        for column, cell, truth in zip(case["columns"], row["cells"], truths, strict=True):
            grades[mark := grade(cell, truth)] += 1
            print(f"{mark:9}| {row['label'][-40:]} | {column} | {cell['text']} | {truth}")
    usage = result["usage"]
    tokens = usage["input_tokens"] + usage["output_tokens"]
    print(f"{name}: {result['status']}, {dict(grades)}, {usage['calls']} calls, {tokens:,} tokens")


def scale(folder, columns, scratch):
    files = sorted(path for path in folder.iterdir() if path.is_file())[:100]
    print(
        "| Table | CPU seconds | Memory, MB | Cells filled | Files parsed |\n|---|---|---|---|---|"
    )
    for name, home, own, asked in (
        ("10 documents", "ten", files[::10], columns),
        ("100 documents", "hundred", files, columns),
        ("The same again", "hundred", files, columns[::-1]),
    ):
        result, told, seconds, peak = table(scratch / home, own, asked, {"QUOTH_MODEL": "none"})
        filled = sum(bool(it["evidence"]) for row in result["table"]["rows"] for it in row["cells"])
        parsed = max(map(int, re.findall(r"Reading your sources: (\d+)", told)), default=0)
        print(f"| {name} | {seconds:.0f} | {peak / 1e6:,.0f} | {filled} | {parsed} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("score", "scale"))
    parser.add_argument("files", type=Path)
    parser.add_argument("--only", action="append", help="Score only the case of this name.")
    parser.add_argument("--calls", type=Path, help="Use a chat model, relayed through this folder.")
    parser.add_argument("--column", action="append", default=[])
    parser.add_argument("--keep", type=Path, help="Keep the workspaces here.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = arguments.keep or Path(folder)
        if arguments.measure == "scale":
            scale(arguments.files, arguments.column, scratch)
            return
        for name, case in json.loads(arguments.files.read_bytes()).items():
            if name in (arguments.only or [name]):
                score(name, case, arguments.calls, scratch / name)


if __name__ == "__main__":
    main()
