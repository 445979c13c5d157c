"""The exact rule for names and identifiers: the evidence must mention each."""

import re
from collections.abc import Iterator

from quoth.checking.finding import Fault, Finding, unconfirmed
from quoth.checking.quotations import CODE
from quoth.checking.spelling import letters, shown
from quoth.checking.units import unit_of
from quoth.text.terms import CJK, STOP_WORDS, terms

_TOKEN = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|[^\W\d][\w]*(?:[./]\w{2,})*(?:\+\+|#)?")
_IDENTIFIER = re.compile(r"^-|_|\w[.]\w|[a-z][A-Z]|[A-Za-z]\d|\+\+|#")
_GRADED = re.compile(r"(?<![\w-])[A-Z][A-Z\d]*[+-]+(?![\w+-]| (?:and|or|und) )", re.ASCII)
"""A rating or a marker, such as AA+ or HER2-."""
_OPENS = re.compile(r"(?:^|[.!?:;|—(\"“'])\s*$")
_TITLES = {"mr", "mrs", "ms", "dr", "prof", "sir", "st", "he", "she", "his", "her"}
_SHORTEST_STEM = 5


def name_faults(claim: str, evidence: str, *, capitals: bool) -> Iterator[Finding]:
    """Without `capitals`, a capital letter marks no name, so only identifiers are held to."""
    source = _Mentions(evidence)
    for code in CODE.findall(claim):
        if not source.has_code(code):
            yield _missing(code)
    for name in _GRADED.findall(claim):
        if not re.search(
            rf"(?<!\w){re.escape(name)}(?![\w+-])", evidence, re.IGNORECASE | re.ASCII
        ):
            yield _missing(name)
    for name in names_in(CODE.sub(" code ", claim), capitals=capitals):
        if not source.has_name(name) and not source.abbreviates(name, claim):
            yield _missing(name)


def names_in(text: str, *, capitals: bool = True) -> Iterator[str]:
    """Yield the identifiers and acronyms, and with `capitals` the other proper names."""
    spaced = CJK.sub(" - ", text)
    for match in _TOKEN.finditer(spaced):
        word = match.group()
        if unit_of(word) or word.lower() in _TITLES or len(word) == 1:
            continue
        if _IDENTIFIER.search(word) or word.isupper():
            yield from [word] if _IDENTIFIER.search(word) else word.split("/")
        elif word[0].isupper() and word.lower() not in STOP_WORDS:
            opens = _OPENS.search(spaced[max(0, match.start() - 4) : match.start()])
            if (capitals or CJK.search(text)) and not opens:
                yield word


def _missing(name: str) -> Finding:
    return unconfirmed(Fault.NAME, f"The source does not mention {shown(name)}.")


class _Mentions:
    def __init__(self, evidence: str):
        self._written = CJK.sub(" ", evidence)
        self._text = letters(evidence)
        self._words = set(re.findall(r"[^\W_]+", letters(self._written)))
        self._words |= set(re.findall(r"[a-z]+", letters(re.sub("(?=[A-Z][a-z])", " ", evidence))))
        self._stems = set(terms(" ".join(self._words)))

    def has_code(self, code: str) -> bool:
        """A writer may put a command together from its parts, but each part must be there."""
        parts = re.findall(r"(?<![\w-])--?\w[\w-]*|\w+(?:[.-]\w+)*", letters(code))
        return all(self._has_identifier(part) for part in parts if not part[0].isdigit())

    def has_name(self, name: str) -> bool:
        word = letters(name)
        if re.search(r"\W|_", word):
            return self._has_identifier(word)
        if word in self._words or (terms(word) and self._stems.issuperset(terms(word))):
            return True
        if re.search(r"\d", word):
            return bool(
                re.search(r"[ -]?".join(re.findall(r"\d+|\D+", word)) + r"(?!\d)", self._text)
            )
        return any(_is_form_of(word, other) for other in self._words)

    def abbreviates(self, name: str, claim: str) -> bool:
        """Whether one of the two spells out what the other gives as initials."""
        initials = name.removesuffix("s")
        if initials.isupper() and initials.isalpha():
            return _spells_out(self._written, initials)
        acronyms = set(re.findall(r"\b[A-Z]{2,6}\b", self._written.replace(".", "")))
        return any(name in (_spells_out_as(claim, each) or "") for each in acronyms)

    def _has_identifier(self, word: str) -> bool:
        # --force is another option than --force-with-lease.
        end = "(?!-?[a-z0-9_])" if word.startswith("--") else "s?(?![a-z0-9_])"
        if re.search(rf"(?<![a-z0-9_]){re.escape(word)}{end}", self._text):
            return True
        # A page about a module names its members without the module.
        parts = re.split(r"[./]", word)
        return len(parts) > 1 and all(map(self._has_identifier, filter(None, parts)))


def _is_form_of(word: str, other: str) -> bool:
    """Whether they differ only in their endings, as Brazil and Brazilian do."""
    short, long = sorted((word, other), key=len)
    return (
        len(short) >= _SHORTEST_STEM
        and len(long) - len(short) <= 3
        and long.startswith(short.rstrip("aey"))
    )


def _spells_out(text: str, initials: str) -> bool:
    return initials in text.replace(".", "").split() or bool(_spells_out_as(text, initials))


def _spells_out_as(text: str, initials: str) -> str | None:
    between = r"[\s-]+(?:(?:of|and|the|for)\s+){0,2}"
    pattern = r"\b" + between.join(rf"{re.escape(letter)}\w+" for letter in initials[:9])
    # Any two words in a row would do for two letters, unless they must be capitalised.
    match = re.search(pattern, text, re.IGNORECASE if len(initials) > 2 else 0)
    return match.group() if match else None
