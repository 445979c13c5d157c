"""`run.py` on a project that has no dependencies, so that pip needs no index."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import run

BACKEND = """
import pathlib, zipfile

def build_editable(directory, config_settings=None, metadata_directory=None):
    info = "quoth-1.dist-info"
    with zipfile.ZipFile(f"{directory}/quoth-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("quoth.pth", str(pathlib.Path.cwd()))
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\\nName: quoth\\nVersion: 1\\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(f"{info}/RECORD", "")
    return "quoth-1-py3-none-any.whl"
"""


@pytest.fixture
def checkout(tmp_path):
    shutil.copy(run.__file__, tmp_path)
    (tmp_path / "backend.py").write_text(BACKEND)
    (tmp_path / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    )
    (tmp_path / "quoth.py").write_text(
        "import os, sys; print(os.environ['QUOTH_HOME'], *sys.argv[1:])"
    )
    return tmp_path.resolve()


def install_by_hand(checkout, name, *files):
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    record = checkout / ".venv/lib" / version / "site-packages" / f"{name}-1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    for file in files:
        (record / file).touch()
    return record


def start(checkout, *arguments):
    environment = {**os.environ, "QUOTH_HOME": "", "PIP_NO_INDEX": "1"}
    command = [sys.executable, checkout / "run.py", *arguments]
    return subprocess.run(command, env=environment, cwd=Path.home(), capture_output=True, text=True)


def test_an_interrupted_set_up_recovers_and_happens_once(checkout):
    torch = install_by_hand(checkout, "torch", "INSTALLER")
    half_installed = install_by_hand(checkout, "numpy")

    first, second = start(checkout, "a topic"), start(checkout, "a topic")

    assert first.stdout == second.stdout == f"{checkout} a topic\n"
    assert "Installing" in first.stderr
    assert "PyTorch" not in first.stderr
    assert second.stderr == ""
    assert (torch.exists(), half_installed.exists()) == (True, False)


@pytest.mark.parametrize(
    ("version", "built_for", "remedy"),
    [
        ((3, 10), "linux-x86_64", "3.11 to 3.14, and this is 3.10"),
        ((3, 15), "macos-arm64", "3.11 to 3.14, and this is 3.15"),
        ((3, 13), "macos-x86_64", "Intel Macs. On Apple silicon, use an arm64 Python"),
        ((3, 13), "win-arm64", "Install the x64 build"),
        ((3, 13), "musl-linux-x86_64", "Debian"),
    ],
)
def test_a_python_that_has_no_wheels_is_named_with_the_remedy(version, built_for, remedy):
    assert remedy in run.unsupported(version, built_for)


@pytest.mark.parametrize("built_for", ["linux-aarch64", "macos-arm64", "win-amd64"])
def test_the_usual_platforms_are_let_through(built_for):
    assert run.unsupported((3, 11), built_for) is run.unsupported((3, 14), built_for) is None


def test_an_unsupported_python_is_refused_before_anything_is_installed(checkout):
    script = checkout / "run.py"
    script.write_text(script.read_text().replace("(3, 11), (3, 14)", "(3, 0), (3, 1)"))
    assert "Quoth needs Python" in start(checkout, "a topic").stderr
    assert not (checkout / ".venv").exists()
