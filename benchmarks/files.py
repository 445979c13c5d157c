"""Reports from the user's own files, as whole processes: `python -m benchmarks.files`.

The folder is the test bed's 2,700 pages, and every tenth of them. The PDF is set from the text of
the longest of those pages. Reports are in quote mode, so that no chat model's time is counted.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import typst

from benchmarks.testbed import SUITES, load_topics
from benchmarks.testbed.score import coverage
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.parsing import parse

PDF_PAGES = 500
CHARACTERS_PER_PAGE = 3_000
_SET_IN_TYPE = """#set page(numbering: "1")
#set par(justify: true)
#for words in json("pages.json") [#pagebreak(weak: true) #words]"""


def report(topic, source, home):
    """Return the seconds, the CPU seconds and the most memory that all its processes held."""
    command = [sys.executable, "-m", "quoth", topic["topic"], "--sources", str(source), "--json"]
    environment = {**os.environ, "QUOTH_HOME": str(home), "QUOTH_MODEL": "none"}
    began, before, peak = time.perf_counter(), os.times(), 0
    process = psutil.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        peak = max(peak, held_by(process))
        time.sleep(0.05)
    seconds, after = time.perf_counter() - began, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    written = json.load(process.stdout)["report"]
    facts = len(coverage(topic, Path(written).read_text("utf-8"))) if written else 0
    return f"{seconds:.1f} | {cpu:.1f} | {peak / 1e6:,.0f} | {facts} of {len(topic['facts'])}"


def held_by(process):
    try:
        return sum(each.memory_info().rss for each in (process, *process.children()))
    except psutil.NoSuchProcess:
        return 0


def copy_pages(folder):
    script = Path(__file__).parent / "testbed" / "web.sh"
    subprocess.run([script, "--copy", folder / "all"], check=True)
    pages = sorted((folder / "all").rglob("*.html"))
    (folder / "tenth").mkdir(exist_ok=True)
    for number, page in enumerate(pages[::10]):
        shutil.copy2(page, folder / "tenth" / f"{number}-{page.name}")
    return pages


def make_pdf(pages, folder):
    longest = sorted((p for p in pages if "postgresql" in p.parts), key=lambda p: -p.stat().st_size)
    text = ""
    while len(text) < PDF_PAGES * CHARACTERS_PER_PAGE:
        page = longest.pop(0)
        document = parse(Raw(page.read_bytes(), page.as_uri()))
        prose = (block for block in document.blocks if block.kind == "paragraph")
        text += " ".join(document.text[block.start : block.end] for block in prose)
    starts = range(0, PDF_PAGES * CHARACTERS_PER_PAGE, CHARACTERS_PER_PAGE)
    texts = [text[start : start + CHARACTERS_PER_PAGE] for start in starts]
    (folder / "pages.json").write_text(json.dumps(texts))
    (folder / "book.typ").write_text(_SET_IN_TYPE)
    typst.compile(folder / "book.typ", output=folder / "book.pdf")
    return folder / "book.pdf"


def measure(folder):
    topics = {topic["id"]: topic for topic in load_topics(SUITES[0])}
    first, second = topics["pg-vacuum"], topics["backup-sqlite-pg"]
    pages = copy_pages(folder)
    sources = {
        f"{len(pages[::10]):,} pages": folder / "tenth",
        f"{len(pages):,} pages": folder / "all",
        f"A PDF of {PDF_PAGES} pages": make_pdf(pages, folder),
    }
    for name, source in sources.items():
        home = Path(tempfile.mkdtemp(prefix=f"home-{source.stem}-", dir=folder))
        yield f"{name}, first report", report(first, source, home)
        yield f"{name}, a second on another topic", report(second, source, home)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="Keep the files and workspaces here.")
    arguments = parser.parse_args()
    print("| Sources | Seconds | CPU seconds | Memory, MB | Key facts |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, figures in measure((arguments.keep or Path(scratch)).resolve()):
            print(f"| {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
