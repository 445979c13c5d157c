"""Runs an on-device model from the user's cache, converting it there on first use."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from threading import Semaphore
from typing import Literal

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from platformdirs import user_cache_path

from quoth.errors import QuothError
from quoth.files import slug
from quoth.records import digest

Kind = Literal["embedding", "classifier", "reranker"]
Notify = Callable[[str], None]
Floats = NDArray[np.float32]

GRAPH, TOKENIZER, LABELS = "model.onnx", "tokenizer.json", "labels.json"
# No model here reads more, and tokenising is linear in what it is given.
_MAX_CHARACTERS = 5_000
_MANY_TOKENS = 128
_EXPORT_SECONDS = 3_600
_CORES = os.cpu_count() or 1
_THREADS = max(1, min(4, _CORES // 2))


def quietly(message: str) -> None:
    """The listener of a caller that wants no news."""


class OnnxModel:
    """A text model that is safe to share between threads."""

    def __init__(self, kind: Kind, name: str, notify: Notify = quietly):
        folder = prepare(kind, name, notify)
        # More calls at once than there are cores would only add their working memory.
        self._turns = Semaphore(_CORES // _THREADS)
        try:
            self._load(folder)
        except Exception as error:  # Neither library has a narrower base class.
            raise QuothError(
                f"The converted model in {folder} is damaged ({error}). "
                "Delete that folder, and it will be made again."
            ) from error
        _release_freed_memory()

    def _load(self, folder: Path) -> None:
        import onnxruntime

        from quoth.retrieval.models.onnx_tokenizer import Tokenizer

        options = onnxruntime.SessionOptions()
        # Callers bring their own threads, and idle workers would spin against them.
        options.intra_op_num_threads = _THREADS
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Inputs differ in length, so these would hold on to memory and save no time.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )
        _release_freed_memory()
        self._inputs = [each.name for each in self._session.get_inputs()]
        self.tokenizer = Tokenizer(folder / TOKENIZER)
        self.labels: list[str] = json.loads((folder / LABELS).read_bytes())

    def run(self, *texts: str) -> Floats:
        """Return the output for one text or one pair. On a CPU, padded batches are slower."""
        clean = [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
        values = self.tokenizer.encode(*clean)._asdict()
        feed = {name: np.array([values[name]], dtype=np.int64) for name in self._inputs}
        with self._turns:
            output = self._session.run(None, feed)[0][0]
        if len(values["input_ids"]) > _MANY_TOKENS:
            _release_freed_memory()
        return np.asarray(output, dtype=np.float32)


def _release_freed_memory() -> None:
    """Loading and long inputs free up to 100 MB of scratch, which glibc keeps for each thread."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def prepare(kind: Kind, name: str, notify: Notify = quietly) -> Path:
    """Return the folder of the converted model. It appears whole or not at all."""
    folder = _folder(kind, name)
    if folder.is_dir():
        return folder
    notify(f"Preparing the on-device model {name}. This happens once, and can take a few minutes.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _convert(kind, name, folder)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise QuothError(
            f"Cannot prepare the model {name} in {folder.parent}: {error}. "
            "Check that the folder is writable and that its disk has 3 GB free."
        ) from error
    return folder


def _folder(kind: Kind, name: str) -> Path:
    # A model in a local folder may be retrained in place.
    files = sorted(Path(name).glob("*")) if os.path.isdir(name) else []  # noqa: PTH112
    version = digest(kind, name, *(f"{file.resolve()} {file.stat().st_mtime}" for file in files))
    return user_cache_path("quoth") / "models" / f"{slug(Path(name).name)}-{version}"


def _convert(kind: Kind, name: str, folder: Path) -> None:
    for interrupted in folder.parent.glob(f"{folder.name}.draft*"):
        shutil.rmtree(interrupted, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=f"{folder.name}.draft", dir=folder.parent) as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        _export(kind, name, draft)
        draft.rename(folder)


def _export(kind: Kind, name: str, draft: Path) -> None:
    # -P keeps files in the current folder from standing in for libraries.
    command = [
        sys.executable,
        "-P",
        "-m",
        "quoth.retrieval.models.onnx_export",
        kind,
        name,
        str(draft),
    ]
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=_EXPORT_SECONDS,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
    if done.returncode != 0:
        raise QuothError(
            f"Cannot get the model {name}: {_cause(done)} "
            "Check its name, and that huggingface.co can be reached for this one download."
        )


def _cause(done: subprocess.CompletedProcess[bytes]) -> str:
    """Return the line of a traceback that names the error."""
    lines = done.stderr.decode(errors="replace").splitlines()
    named = [line for line in lines if line.partition(":")[0].endswith(("Error", "Exception"))]
    return named[-1][:300] if named else f"its conversion ended with status {done.returncode}."
