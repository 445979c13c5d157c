"""The command line. Each command is a new process, so these times include starting Python."""

import os
import secrets
import subprocess
import sys
from functools import partial

import typer

from benchmarks.wide.stage import QUESTION, TOPIC
from quoth.cli import app
from tests.support.server import Server


def run_command(stage, command, *arguments, home=None):
    with stage.timing(f"quoth {command}"):
        done = subprocess.run(
            [sys.executable, "-m", "quoth", *command.split(), *map(str, arguments)],
            env={**os.environ, **stage.environment, "QUOTH_HOME": str(home or stage.home)},
            input="",
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, f"quoth {command}: {done.stdout}{done.stderr}"


async def exercise(stage):
    quoth = partial(run_command, stage)
    folder, document = stage.folder(), stage.document()
    (folder / "topics.txt").write_text(TOPIC)
    for command in ("--help", "notes", "runs", "tools", "roles", "index", "doctor", "mcp"):
        quoth(command)
    quoth("research", TOPIC, "--depth", "quick", "--fresh")
    quoth("batch", folder / "topics.txt", "--depth", "quick", "--fresh", "--again")
    quoth("projects new", secrets.token_hex(4))
    quoth("projects")
    quoth("ask", QUESTION)
    quoth("recall", QUESTION)
    quoth("revise", stage.report, "shorter")
    quoth("versions", stage.report, "--restore", 1)
    quoth("trace", stage.run)
    quoth("flow", stage.flow)
    quoth("update", stage.report)
    quoth("verify", stage.report)
    quoth("cite", stage.draft())
    quoth("export", stage.report, "--output", folder)
    quoth("add", document)
    for command in ("reports", "reports --sort title", "reports --search turbines", "sources"):
        quoth(command)
    quoth("reports rename", stage.report, TOPIC)
    quoth("reports delete", stage.report)
    quoth("reports restore", stage.report.stem)
    quoth("sources show", stage.source.id)
    async with stage.assistant() as assistant:
        queued = await assistant.submit(TOPIC, depth="quick", fresh=True)
        note = await assistant.save_note(secrets.token_hex(4), "First.")
        await assistant.save_note(note.title, "Second.", note.id)
    quoth("resume", queued.id)
    quoth("notes show", note.id)
    quoth("notes history", note.id)
    quoth("notes restore", note.id, note.revision)
    quoth("roles copy", "editor")
    (stage.home / "roles/editor.md").unlink()
    quoth("backup", folder / "backup")
    quoth("restore", next(folder.glob("backup*")), home=stage.folder())
    with stage.timing("quoth serve"), Server(stage.home, stage.environment) as server:
        server.get("/watches")


async def forget(stage):
    run_command(stage, "forget", stage.filed.pop())


def names(group=None, prefix="quoth"):
    for name, command in (group or typer.main.get_group(app)).commands.items():
        yield f"{prefix} {name}"
        if hasattr(command, "commands"):
            yield from names(command, f"{prefix} {name}")
