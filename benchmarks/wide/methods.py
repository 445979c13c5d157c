"""The Python API."""

import inspect
import secrets

from benchmarks.wide.stage import QUESTION, TOPIC
from quoth.assistant import Assistant


async def exercise(stage):
    async with stage.assistant() as assistant, stage.assistant(stage.folder()) as elsewhere:

        async def call(method, *arguments, on=assistant, **options):
            with stage.timing(f"Assistant.{method}"):
                return await getattr(on, method)(*arguments, **options)

        brief = {"depth": "quick", "fresh": True}
        folder, document = stage.folder(), stage.document()
        await assistant.recall(TOPIC)  # Opens the index, which no one method should pay for.
        for method in ("notes", "tags", "graph", "runs", "roles", "tools", "index", "doctor"):
            await call(method)
        await call("recall", QUESTION)
        await call("ask", QUESTION)
        await call("research", TOPIC, **brief)
        await call("batch", [TOPIC], again=True, **brief)
        await call("resume", (await call("submit", TOPIC, **brief)).id)
        await call("standing", await call("run", stage.run))
        for method in ("trace", "is_live", "notes_from"):
            await call(method, stage.run)
        await call("note_problems")
        await call("new_project", secrets.token_hex(4))
        await call("projects")
        await call("submit_ask", QUESTION)
        for method in ("verify", "submit_update", "update"):
            await call(method, stage.report)
        await call("citations", cited := (await call("cite", stage.draft())).run)
        await call("erase_draft", cited)
        await call("conversation", stage.report)
        for method in ("submit_revision", "revise"):
            await call(method, stage.report, "shorter")
        await call("edit_report", stage.report, "# ", "# The ", at=0)
        await call("versions", stage.report)
        for method in ("compare_versions", "restore_version"):
            await call(method, stage.report, 1)
        await call("export", stage.report, "html", folder)
        for method in ("check_flow", "draw_flow", "submit_flow", "flow"):
            await call(method, stage.flow)
        (await call("copy_role", "editor")).unlink()
        for method in ("note", "linked_note", "note_history", "backlinks"):
            await call(method, stage.note)
        note = await call("save_note", secrets.token_hex(4), "First.")
        await assistant.save_note(note.title, "Second.", note.id)
        await call("restore_note", note.id, note.revision)
        await call("add", document)
        await call("sources")
        await call("read_source", stage.source.id)
        await call("reports", QUESTION)
        await call("rename_report", stage.report, TOPIC)
        for method in ("delete_report", "restore_report"):
            await call(method, stage.report.stem)
        await call("restore", await call("backup", folder / "backup"), on=elsewhere)


async def forget(stage):
    async with stage.assistant() as assistant:
        with stage.timing("Assistant.forget"):
            await assistant.forget(str(stage.filed.pop()))


def names():
    methods = inspect.getmembers(Assistant, inspect.iscoroutinefunction)
    return [f"Assistant.{name}" for name, _ in methods if not name.startswith("_")]
