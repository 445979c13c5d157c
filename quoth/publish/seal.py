"""A digest inside each exported file, by which Quoth knows its own unchanged work.

It needs no record elsewhere, so it holds wherever the file is moved, copied or restored to.
"""

import hashlib
import io
import itertools
import os
import re
import zipfile
from pathlib import Path
from typing import Literal

_MARK = b"Written by Quoth: "
_BLANK = _MARK + b"0" * 32
_SEAL = re.compile(re.escape(_MARK) + rb"[0-9a-f]{32}")
_CSL = ".csl.json"
_OUR_PAGE = b'<meta name="generator" content="Quoth">'


def sealed(content: str | bytes, suffix: str) -> bytes:
    """Return the content with its digest in a comment, which each format has near its end."""
    data = content.encode() if isinstance(content, str) else content
    if suffix == ".pdf":
        body, keyword, offset = data.rpartition(b"startxref")
        data = b"%b%% %b\n%b%b" % (body, _BLANK, keyword, offset)
    elif suffix == _CSL:  # JSON has no comments, but a CSL item has room for custom data.
        body, brace, end = data.rpartition(b"\n  }")
        if not brace:
            return data
        data = b'%b,\n    "custom": {"seal": "%b"}%b%b' % (body, _BLANK, brace, end)
    elif suffix == ".csv":  # It has no comments, so the seal heads an empty last column.
        data = data.replace(b"\r\n", _BLANK + b"\r\n", 1)
    elif isinstance(content, bytes):
        with zipfile.ZipFile(file := io.BytesIO(data), "a") as package:
            package.comment = _BLANK
        data = file.getvalue()
    else:
        comment = b"<!-- %b -->" if suffix in (".html", ".md") else b"%% %b"
        data = b"%b\n%b\n" % (data.removesuffix(b"\n"), comment % _BLANK)
    before, _, after = data.rpartition(_BLANK)
    return before + _seal(data) + after


def is_replaceable(path: Path) -> bool:
    return _owner(path) in ("nobody", "quoth")


def make_room(path: Path) -> Path:
    """Return `path`, or if writing there would lose the user's work, "NAME (2)" or the like."""
    suffix = _CSL if path.name.endswith(_CSL) else path.suffix
    name = path.name.removesuffix(suffix)
    numbered = (path.with_name(f"{name} ({n}){suffix}") for n in itertools.count(2))
    # A page from before seals may have been edited, but should not stay on as the report's page.
    if _owner(path) == "unsealed page":
        path.rename(next(each for each in numbered if not each.exists()))
    return next(filter(is_replaceable, itertools.chain([path], numbered)))


def _owner(path: Path) -> Literal["nobody", "quoth", "unsealed page", "user"]:
    if not os.path.lexists(path):
        return "nobody"
    try:
        data = path.read_bytes()
    except OSError:
        return "user"
    if not (seals := _SEAL.findall(data)):
        return "unsealed page" if _OUR_PAGE in data else "user"
    before, seal, after = data.rpartition(seals[-1])
    return "quoth" if seal == _seal(before + _BLANK + after) else "user"


def _seal(data: bytes) -> bytes:
    return _MARK + hashlib.sha256(data).hexdigest()[:32].encode()
