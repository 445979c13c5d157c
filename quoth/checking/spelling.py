"""One spelling for what typesetters and keyboards write in several ways."""

import re
import unicodedata

_SUPERSCRIPT = re.compile(r"(?<=\d)[⁻⁰¹²³⁴-⁹]+")
_VULGAR_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ", "'")
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
    # These stay apart from the comma, which may stand inside a number.
    | {"，": ", ", "、": ", ", "⁄": "/", "٫": ".", "٬": ","}
)
_SHOWN_CHARACTERS = 160


def plain(text: str) -> str:
    """Return `text` with ordinary digits, apostrophes, hyphens and spaces."""
    text = _VULGAR_FRACTION.sub(" ", _SUPERSCRIPT.sub(r"^\g<0>", text))
    return unicodedata.normalize("NFKC", text.translate(_PLAIN)).translate(_PLAIN)


def letters(text: str) -> str:
    """Return `text` in lower case and without accents."""
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def shown(text: str) -> str:
    """Return `text` as a reason quotes it."""
    line = " ".join(text.split())
    return f"“{line}”" if len(line) <= _SHOWN_CHARACTERS else f"“{line[:_SHOWN_CHARACTERS]}…”"


def any_of(*spellings: str) -> str:
    """Return a pattern for any of the spellings, which prefers the longest."""
    return "|".join(map(re.escape, sorted(set(spellings), key=lambda each: (-len(each), each))))
