import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from quoth.cli import main
from tests.support.site import CHINESE_TOPIC, TOPIC, UNANSWERABLE_TOPIC


@pytest.fixture
def quoth(site, monkeypatch, capsys):
    """Return a function that runs the command in this process, and gives (status, out, err)."""
    for name, value in site.environment.items():
        monkeypatch.setenv(name, value)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["quoth", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def test_json_is_the_only_thing_on_stdout(quoth):
    status, out, err = quoth(TOPIC, "--json", "--format", "bibtex")

    result = json.loads(out)
    assert (status, result["status"], result["usage"]["calls"]) == (0, "complete", 0)
    assert Path(result["report"]).with_suffix(".bib").exists()
    assert all(Path(note).exists() for note in result["notes"])
    assert all(role in err for role in ("researcher", "editor", "note-taker"))


def test_a_report_is_questioned_revised_and_restored(quoth):
    report = json.loads(quoth(TOPIC, "--json", "--depth", "quick")[1])["report"]
    assert "16 bulb turbines" in quoth("ask", "--about", report, "How many turbines has it?")[1]
    status, _, err = quoth("ask", "--about", report, "Who insures it?")
    assert status == 3 and "quoth research 'Who insures" in err
    assert "> Who insures it?" in quoth("ask", "--about", report, "--show")[1]

    status, out, _ = quoth("revise", report, "shorter")
    assert status == 0 and quoth("versions", report, "--compare", 1)[1].strip() in out
    assert "as version 3" in quoth("versions", report, "--restore", 1)[1]
    assert "Revised: shorter" in quoth("versions", report)[1]


def test_no_evidence_exits_with_3_and_lists_the_searches(quoth):
    status, out, err = quoth(UNANSWERABLE_TOPIC)
    assert (status, out) == (3, "")
    assert "Searched for:" in err


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["recal", "tides"], "quoth recall"),
        (["Notes"], "quoth notes"),
        (["--json", "runs"], "quoth runs --json"),
        (["--max-cost", "1", "resume"], "quoth resume --max-cost 1"),
        (["--fresh", TOPIC, "--sources", "recall"], "There is no file or folder 'recall'"),
        (["how", "tides", "work"], 'quoth "how tides work"'),
        (["  "], "The topic is empty"),
        ([TOPIC, "--sources", "no/such/folder"], "Check the path"),
        ([TOPIC, "--plan", "no-such-plan.txt"], "no-such-plan.txt"),
        ([TOPIC, "--since", "last week"], "2025-06-30"),
        ([TOPIC, "--format", "odt"], "docx"),
        ([TOPIC, "--max-tokens", "0"], "max_tokens"),
    ],
)
def test_a_slip_gets_a_remedy_and_starts_no_run(quoth, site, arguments, remedy):
    status, _, err = quoth(*arguments)

    assert (status, site.requests) == (2, [])
    assert remedy in err
    assert json.loads(quoth("runs", "--json")[1]) == []


def test_a_console_that_cannot_encode_the_topic_still_gets_its_report(site, workspace):
    environment = os.environ | site.environment | {"PYTHONIOENCODING": "ascii"}

    done = subprocess.run(
        [sys.executable, "-m", "quoth", CHINESE_TOPIC], env=environment, capture_output=True
    )

    assert done.returncode == 0, done.stderr
    [report] = workspace.reports.glob("*.md")
    assert "## 来源" in report.read_text(encoding="utf-8")


def test_help_loads_nothing_heavy():
    program = "import sys, quoth.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pydantic", "numpy", "openai", "chromadb", "fastapi", "torch"} & set(loaded)
