"""The tutorial's commands print what it shows. Those that wait for the user are left out."""

import os
import re
import shlex
import shutil
import subprocess
import sys

from tests.docs.reference import DOCS

TUTORIAL = (DOCS / "tutorial.md").read_text(encoding="utf-8")


def steps():
    for block in re.findall(r"```console\n(.*?)```", TUTORIAL, re.DOTALL):
        for step in block.split("$ quoth ")[1:]:
            command, _, shown = step.partition("\n")
            if command not in ("setup", "serve"):
                yield shlex.split(command), shown


def assert_shows(shown, text):
    pieces = (re.escape(piece.strip()) for piece in shown.split("…"))
    assert re.search(".*".join(pieces), text.replace(os.sep, "/"), re.DOTALL), text


def test_each_step_gives_what_is_shown(tmp_path):
    shutil.copytree(DOCS, tmp_path / "docs")
    own = {"QUOTH_HOME": str(tmp_path), "PYTHONPATH": str(DOCS.parent), "PYTHONUTF8": "1"}

    def quoth(*words):
        command = [sys.executable, "-m", "quoth", *words]
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | own, capture_output=True, encoding="utf-8"
        )

    research, ask, verify, revise, versions = steps()
    for words, shown in (research, ask):
        assert_shows(shown, quoth(*words).stdout)

    words, shown = verify
    report = tmp_path / words[1]
    written = report.read_text(encoding="utf-8")
    assert_shows(re.search(r"```markdown\n(.*?)```", TUTORIAL, re.DOTALL)[1], written)
    report.write_text(written.replace("10,000", "50,000", 1), encoding="utf-8")
    assert_shows(shown, quoth(*words).stdout)
    report.write_text(written, encoding="utf-8")
    assert quoth(*words).returncode == 0

    for words, shown in (revise, versions):
        assert_shows(shown, quoth(*words).stdout)
