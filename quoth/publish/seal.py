"""A digest inside each exported file, by which Quoth knows its own unchanged work.

It needs no record elsewhere, so it holds wherever the file is moved, copied or restored to.
"""

import hashlib
import io
import itertools
import re
import zipfile
from pathlib import Path
from typing import Literal

_MARK = b"Written by Quoth: "
_BLANK = _MARK + b"0" * 32
_SEAL = re.compile(re.escape(_MARK) + rb"[0-9a-f]{32}")

Owner = Literal["nobody", "quoth", "edited", "user"]


def sealed(content: str | bytes, suffix: str) -> bytes:
    """Return the content with its digest in a comment, which each format has near its end."""
    data = content.encode() if isinstance(content, str) else content
    if suffix == ".pdf":
        body, keyword, offset = data.rpartition(b"startxref")
        data = b"%b%% %b\n%b%b" % (body, _BLANK, keyword, offset)
    elif isinstance(content, bytes):
        with zipfile.ZipFile(file := io.BytesIO(data), "a") as package:
            package.comment = _BLANK
        data = file.getvalue()
    else:
        data += (b"\n<!-- %b -->\n" if suffix == ".html" else b"\n%% %b\n") % _BLANK
    before, _, after = data.rpartition(_BLANK)
    return before + _seal(data) + after


def owner_of(path: Path) -> Owner:
    """Say whose words the file at `path` holds. One that cannot be read is the user's."""
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return "nobody"
    except OSError:
        return "user"
    if not (seals := _SEAL.findall(data)):
        return "user"
    before, seal, after = data.rpartition(seals[-1])
    return "quoth" if seal == _seal(before + _BLANK + after) else "edited"


def is_replaceable(path: Path) -> bool:
    return owner_of(path) in ("nobody", "quoth")


def aside(path: Path) -> Path:
    """Return `path`, or if writing there would lose the user's work, "NAME (2)" or the like."""
    numbered = (path.with_stem(f"{path.stem} ({n})") for n in itertools.count(2))
    return next(filter(is_replaceable, itertools.chain([path], numbered)))


def _seal(data: bytes) -> bytes:
    return _MARK + hashlib.sha256(data).hexdigest()[:32].encode()
