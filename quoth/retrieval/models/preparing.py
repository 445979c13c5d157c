"""Getting an on-device model into the user's cache, on first use or ahead of time."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from quoth.errors import QuothError
from quoth.files import slug
from quoth.records import digest
from quoth.retrieval.models.defaults import DEFAULT_MODELS, Kind

Notify = Callable[[str], None]

GRAPH, TOKENIZER, LABELS = "model.onnx", "tokenizer.json", "labels.json"
VOCABULARY, TRACED = "vocabulary.bin", "traced.onnx"
_IN_LITTLE_MEMORY = {
    # Xet downloads buffer gigabytes, and keep a cache of their own.
    "HF_HUB_DISABLE_XET": "1",
    # Otherwise glibc keeps each matrix that was freed, which comes to a gigabyte.
    "MALLOC_MMAP_THRESHOLD_": "131072",
}


def quietly(message: str) -> None:
    """The listener of a caller that wants no news."""


def prepare(kind: Kind, name: str, notify: Notify = quietly) -> Path:
    """Return the folder of the converted model. It appears whole or not at all."""
    folder = folder_of(kind, name)
    if folder.is_dir():
        return folder
    notify(_announcement(name))
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        # One lock for all models, since two conversions at once would need twice the memory.
        with FileLock(folder.parent / "converting.lock"):
            if not folder.is_dir():
                _convert(kind, name, folder)
    except OSError as error:
        raise QuothError(
            f"Cannot prepare the model {name} in {folder.parent}: {error}. "
            "Check that the folder is writable and that its disk has 4 GB free."
        ) from error
    return folder


def folder_of(kind: Kind, name: str) -> Path:
    # A model in a local folder may be retrained in place.
    files = sorted(Path(name).glob("*")) if os.path.isdir(name) else []  # noqa: PTH112
    version = digest(kind, name, *(f"{file.resolve()} {file.stat().st_mtime}" for file in files))
    return user_cache_path("quoth") / "models" / f"{slug(Path(name).name)}-{version}"


def downloads_for(draft: Path) -> Path:
    """They outlast a conversion that is interrupted, and no other."""
    return draft.with_suffix(".download")


def _announcement(name: str) -> str:
    what = f"Preparing the on-device model {name}"
    if model := DEFAULT_MODELS.get(name):
        what += (
            f", which {model.purpose}: {model.download_mb} MB to download from Hugging Face, "
            f"of which {model.disk_mb} MB stay on disk"
        )
    return f"{what}. This happens once, and can take a few minutes."


def _convert(kind: Kind, name: str, folder: Path) -> None:
    draft = folder.with_name(f"{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        for step in ("trace", "quantize"):
            _run_step(step, kind, name, draft)
        draft.rename(folder)
        shutil.rmtree(downloads_for(draft), ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _run_step(step: str, kind: Kind, name: str, draft: Path) -> None:
    # -P keeps files in the current folder from standing in for libraries.
    command = [sys.executable, "-P", "-m", "quoth.retrieval.models.conversion"]
    path = os.pathsep.join(filter(None, sys.path))
    with subprocess.Popen(
        [*command, step, kind, name, str(draft)],
        stdin=subprocess.PIPE,  # The step ends when this closes.
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | _IN_LITTLE_MEMORY | {"PYTHONPATH": path},
    ) as process:
        assert process.stderr
        errors = process.stderr.read().decode(errors="replace")
        status = process.wait()
    if status:
        raise QuothError(
            f"Cannot get the model {name}: {_cause(errors, status)} Check its name, and run "
            "`quoth download` while huggingface.co can be reached."
        )


def _cause(errors: str, status: int) -> str:
    """Return the line of a traceback that names the error."""
    lines = errors.splitlines()
    named = [line for line in lines if line.partition(":")[0].endswith(("Error", "Exception"))]
    return named[-1][:300] if named else f"its conversion ended with status {status}."
