"""Run Quoth from this checkout. The first call sets up `.venv`; it needs only Python itself."""

import hashlib
import json
import os
import platform
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from fnmatch import fnmatch
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
VENV = CHECKOUT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECEIPT = VENV / "quoth-installed.json"
TORCH_FOR_CPU = "https://download.pytorch.org/whl/cpu"
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
IN_LINUX = "run Quoth in a Debian or Ubuntu container."
UNSUPPORTED = {
    "macos-x86_64": ("Intel Macs", f"On Apple silicon, use an arm64 Python. Otherwise {IN_LINUX}"),
    "win-arm64": ("Windows on Arm", "Install the x64 build of Python, or use WSL."),
    "win32": ("32-bit Python", "Install the 64-bit build."),
    "musl-*": ("Linux with musl, such as Alpine", f"Please {IN_LINUX}"),
}


def launch(module: str, arguments: "list[str]", extras: "set[str]") -> None:
    """Become `python -m MODULE ARGUMENTS` in an environment that has `extras`."""
    try:
        if not is_installed(extras):
            why = unsupported(sys.version_info[:2], this_platform())
            if why:
                sys.exit(why)
            set_up(extras)
    except KeyboardInterrupt:
        say("Set-up was interrupted. The same command carries on from here.")
        sys.exit(130)
    # -P keeps files in the current folder from shadowing libraries.
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def this_platform() -> str:
    """Return what this Python was built for, which need not be what the machine is."""
    if sys.platform == "darwin":
        return f"macos-{platform.machine()}"
    built_for = sysconfig.get_platform()
    return f"musl-{built_for}" if "musl" in str(sysconfig.get_config_var("SOABI")) else built_for


def unsupported(version: "tuple[int, int]", built_for: str) -> "str | None":
    """Say why Quoth's libraries cannot be installed here, which pip would take minutes to find."""
    for pattern, (name, remedy) in UNSUPPORTED.items():
        if fnmatch(built_for, pattern):
            return f"Libraries that Quoth needs are not built for {name}. {remedy}"
    if OLDEST_PYTHON <= version <= NEWEST_PYTHON:
        return None
    this, oldest, newest = (f"{a}.{b}" for a, b in (version, OLDEST_PYTHON, NEWEST_PYTHON))
    return (
        f"Quoth needs Python {oldest} to {newest}, and this is {this}. Install {newest} from "
        f"python.org, or run: uv run --no-project --python {newest} run.py"
    )


def fingerprint() -> str:
    """Return what changes when the requirements do, or when the checkout is moved."""
    return hashlib.sha256((CHECKOUT / "pyproject.toml").read_bytes() + bytes(CHECKOUT)).hexdigest()


def read_receipt() -> "tuple[str, set[str]]":
    try:
        stamp, extras = json.loads(RECEIPT.read_bytes())
    except (OSError, ValueError):
        return "", set()
    return stamp, set(extras)


def is_installed(extras: "set[str]") -> bool:
    stamp, installed = read_receipt()
    return PYTHON.exists() and stamp == fingerprint() and extras <= installed


def set_up(extras: "set[str]") -> None:
    # SQLite is the standard library's one portable lock, and a killed owner releases it.
    with closing(sqlite3.connect(CHECKOUT / ".venv.lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if is_installed(extras):
            return
        extras = extras | read_receipt()[1]
        forget_half_installed()
        create_environment()
        prefer_small_torch()
        install(extras)
        RECEIPT.write_text(json.dumps([fingerprint(), sorted(extras)]))


def forget_half_installed() -> None:
    """Make pip install again any package that it was stopped in. It writes INSTALLER last."""
    for record in list(VENV.glob("**/site-packages/*.dist-info")):
        if not (record / "INSTALLER").exists():
            shutil.rmtree(record)


def create_environment() -> None:
    if PYTHON.exists() and pip("show", "pip", silently=True):
        return
    say(f"Creating {VENV}")
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)], stdout=sys.stderr):
        sys.exit("Python could not create the environment. On Debian, install python3-venv.")


def prefer_small_torch() -> None:
    """On Linux the usual torch brings 5 GB of GPU libraries that Quoth never uses."""
    if sys.platform != "linux" or pip("show", "torch", silently=True):
        return
    say("Fetching PyTorch's CPU build")
    briefly = ("--retries", "0", "--timeout", "5", "--no-deps")
    if not pip("install", *briefly, "--index-url", TORCH_FOR_CPU, "torch", silently=True):
        say("PyTorch's own index did not answer, so the default build is used.")


def install(extras: "set[str]") -> None:
    say("Installing Quoth's libraries. This happens once and takes a few minutes.")
    target = f".[{','.join(sorted(extras))}]" if extras else "."
    if not pip("install", "--quiet", "--editable", target):
        sys.exit("pip failed, as it says above. Check the network and disk, and run this again.")


def pip(*arguments: str, silently: bool = False) -> bool:
    command = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", "--no-input", *arguments]
    output = subprocess.DEVNULL if silently else sys.stderr
    return subprocess.call(command, cwd=CHECKOUT, stdout=output, stderr=output) == 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main() -> None:
    os.environ["QUOTH_HOME"] = os.environ.get("QUOTH_HOME") or str(CHECKOUT)
    # Lets the program ask for an extra at the moment it finds that it needs one.
    os.environ["QUOTH_INSTALLER"] = str(CHECKOUT / "run.py")
    if sys.argv[1:2] == ["--install"]:
        launch("quoth", ["--version"], set(sys.argv[2:]))
    launch("quoth", sys.argv[1:], set())


if __name__ == "__main__":
    main()
