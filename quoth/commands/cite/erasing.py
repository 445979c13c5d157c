"""Removing what Quoth keeps of a draft."""

from contextlib import ExitStack
from pathlib import Path

from quoth.commands.cite.outcome import OUTPUT, Citations
from quoth.errors import ConflictError, NotFoundError, QuothError
from quoth.handoffs import CiteRequest
from quoth.library import Library
from quoth.publish.seal import is_replaceable


def erase_draft(library: Library, run_id: str) -> None:
    """Every run on the draft holds its sentences, so all of them go."""
    runs, workspace = library.runs, library.workspace
    if (run := runs.get(run_id)).kind != "cite":
        raise NotFoundError(f"Run {run.id} has no cited draft.")
    draft = CiteRequest.model_validate(run.input).draft
    own = runs.on_draft(draft)
    if any(each.result.status == "queued" or runs.is_live(each.id) for each in own):
        raise ConflictError("A run is citing this draft. Wait for it, or stop it.")
    with ExitStack() as holding:
        for each in own:
            holding.enter_context(runs.own(each.id))
        done = (each for each in own if OUTPUT in each.result.outputs)
        copies = (Citations.stored(each, workspace.root).cited_copy for each in done)
        for file in (workspace.root / draft, *filter(is_replaceable, copies)):
            if file.is_relative_to(workspace.drafts) and file.is_file():  # Else it is the user's.
                _remove(file)
        runs.erase([each.id for each in own])


def _remove(file: Path) -> None:
    try:
        file.unlink(missing_ok=True)
    except OSError as error:
        raise QuothError(
            f"Cannot delete {file.name}: {error.strerror}. Close it if it is open."
        ) from error
