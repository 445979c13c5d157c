"""Reading files as people save them, and writing them so that a crash leaves no half."""

import os
import re
import shutil
import unicodedata
import uuid
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from quoth.errors import UsageError

MAX_TEXT_FILE_BYTES = 20_000_000
_MAX_NAME_BYTES = 80
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
# A short text from Windows is easily taken for one of these, which no editor saves any more.
_OBSOLETE = ("mac-latin2", "mac-iceland", "mac-turkish")
_ALWAYS_TRIED = ("", "utf-8", "us-ascii")
_TERMINAL_CODE = r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\(B)"


def decode(data: bytes, declared: str = "") -> str | None:
    """Return the text in `data` with plain newlines, or None if it is not text.

    What a server or a message has `declared` gives way only to Unicode, which is no accident.
    """
    import chardet

    known = (
        chardet.registry.lookup_encoding(declared)
        if declared.lower() not in _ALWAYS_TRIED
        else None
    )
    # The detector takes colour codes for binary, and one stray byte for proof against UTF-8.
    utf8 = data.decode(errors="ignore")
    sound = utf8.encode()
    sample = sound if 4 * (len(data) - len(sound)) <= len(sound) - len(utf8) else data
    encoding = chardet.detect(
        re.sub(_TERMINAL_CODE.encode(), b"", sample) if b"\x1b[" in sample else sample,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        include_encodings=known and (known, "utf-8", "utf-8-sig", "utf-16"),
        exclude_encodings=_OBSOLETE,
    )["encoding"]
    return encoding and uncoloured(re.sub(r"\r\n?", "\n", data.decode(encoding, errors="replace")))


def uncoloured(text: str) -> str:
    """Return `text` without the codes that come along when it is copied from a terminal."""
    return re.sub(_TERMINAL_CODE, "", text)


def read_text(path: Path, max_bytes: int = MAX_TEXT_FILE_BYTES) -> str:
    """Read a file that the user wrote, in whatever encoding their editor chose."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(data) > max_bytes:
        raise UsageError(f"{path} is over the limit of {max_bytes:,} bytes. Use a smaller file.")
    text = decode(data)
    if text is None:
        raise UsageError(f"{path} is not a text file. Save it as UTF-8 text.")
    return text


def write_atomically(path: Path, content: str | bytes, modified_ns: int | None = None) -> None:
    """Replace `path` with `content`, or leave it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            with suppress(OSError):  # A file that only its owner may read stays so.
                shutil.copymode(path, draft)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if modified_ns is not None:
            os.utime(draft, ns=(modified_ns, modified_ns))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def path_of(url: str) -> Path:
    """Undo `Path.as_uri`, also for a name that is not valid UTF-8."""
    address = urlsplit(url)
    name = (f"//{address.netloc}" if address.netloc not in ("", "localhost") else "") + address.path
    if os.name != "nt":
        return Path(os.fsdecode(unquote_to_bytes(name)))
    from urllib.request import url2pathname

    return Path(url2pathname(name))


def slug(text: str) -> str:
    """Return a file name stem that is safe on every system. Callers make it distinct."""
    words = "".join(
        letter if unicodedata.category(letter)[0] in "LMN" else " "
        for letter in unicodedata.normalize("NFKC", text).lower()
    ).split()
    whole = "-".join(words)
    stem = whole.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    if stem != whole:
        stem = re.sub(r"-[^-]{0,12}$", "", stem)  # Leaves no half word.
    return f"{stem}-1" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem or "untitled"
