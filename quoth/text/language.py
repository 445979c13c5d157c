"""Which language a text is in, and what languages are called."""

import re
from functools import cache
from threading import Lock
from typing import Any

from quoth.errors import UsageError
from quoth.text.terms import CJK, STOP_WORDS, words

_SAMPLE_CHARACTERS = 2000
_KANA = re.compile(r"[\u3040-\u30ff]")
_HANGUL = re.compile(r"[\uac00-\ud7af]")
# Dialects and rare languages are left out: on a few words they outbid their big neighbours.
_IDENTIFIED = (
    "ar bg bn ca cs da de el en es fa fi fr he hi hr hu id it nl no pl pt ro ru sk sv ta th tr "
    "uk ur vi"
)
_SURE = 0.7

_loading = Lock()


def language_of(text: str) -> str:
    """Return the language's two-letter code. A few words that show nothing count as English."""
    sample = text[:_SAMPLE_CHARACTERS]
    found = words(sample)
    unspaced = "".join(CJK.findall(sample))
    # Technical writing in these scripts is full of Latin names, so a small share is enough.
    if unspaced and len(unspaced) >= len(found) / 4:
        return "ja" if _KANA.search(unspaced) else "ko" if _HANGUL.search(unspaced) else "zh"
    if _is_plainly_english(found):
        return "en"
    code, confidence = identifier().classify(sample)
    foreign_script = sum(not word.isascii() for word in found) > len(found) / 2
    return str(code) if confidence >= _SURE or foreign_script else "en"


def language_code(name: str) -> str:
    """Return the code for a language's tag or name, such as `zh-CN`, `Chinese` or `中文`."""
    wanted = name.strip().casefold()
    tag = re.split(r"[-_]", wanted)[0]
    if tag in _english_names():
        return tag
    code = _codes_by_name(native=False).get(wanted) or _codes_by_name(native=True).get(wanted)
    if code is None:
        raise UsageError(
            f"{name!r} is not a language. Give a name or a code, such as German or de."
        )
    return code


def language_name(code: str) -> str:
    """Return the language's name in English."""
    return _english_names().get(code, code)


def _is_plainly_english(found: list[str]) -> bool:
    """Spare most runs the identifier, whose model takes 100 MB."""
    common = [word for word in found if len(word) > 2 and word in STOP_WORDS and word != "was"]
    return len(common) >= len(found) / 12


def identifier() -> Any:
    """Return the process's one model. Loading it takes a second, so threads take turns."""
    with _loading:
        return _identifier()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_IDENTIFIED.split())
    return identifier


@cache
def _english_names() -> dict[str, str]:
    from babel import Locale

    return dict(Locale("en").languages)


@cache
def _codes_by_name(*, native: bool) -> dict[str, str]:
    from babel import Locale, localedata

    names = _english_names()
    if native:
        known = [code for code in names if len(code) == 2 and localedata.exists(code)]
        names = {code: Locale(code).languages.get(code, code) for code in known}
    return {name.casefold(): code.split("_")[0] for code, name in names.items()}
