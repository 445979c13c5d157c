"""The exact rules for quotations and addresses: the evidence must hold them word for word."""

import re
from collections.abc import Iterator

from quoth.checking.finding import Fault, Finding, contradicted, unconfirmed
from quoth.checking.spelling import shown
from quoth.text.terms import CJK, words

CODE = re.compile(r"`([^`]+)`")
QUOTATION = re.compile(
    r'(?<![\d"])"([^"]{1,2000})"|“([^“”]{1,2000})”|„([^„“”]{1,2000})[“”]|«([^«»]{1,2000})»'
    r"|「([^「」]{1,2000})」|『([^『』]{1,2000})』"
    r"|(?<![\w'])'(?=\w)((?:[^']|(?<=\w)'(?=\w)){1,2000})'(?!\w)"
)
_ADDRESS_END = r"(?:[^\s<>\"`()\[\]\u3000-\u9fff\uff00-\uffef]*[a-z0-9/=#])?"
URL = re.compile(
    rf"(?:(?<![a-z])[a-z]{{2,20}}://|(?<![a-z])www\.|\b(?:mailto|javascript):(?=\S)){_ADDRESS_END}",
    re.IGNORECASE,
)
# Not those that also end the names of files and members, such as .sh, .py and .info.
_ENDINGS = "com|org|edu|gov|(?-i:net|example|io|ai|co|dev|xyz|biz|cn|de|uk|ru|eu|fr|jp|ly|tv)"
_DOMAIN = re.compile(
    r"(?<![a-z0-9.@-])(?:[a-z0-9@-]{1,63}\.){1,9}"
    rf"(?:(?:{_ENDINGS})(?![a-z0-9_(])|(?-i:[a-z]{{2,3}}(?=/[a-z])))(?:/{_ADDRESS_END})?",
    re.IGNORECASE,
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,9}[A-Za-z]{2,20}", re.ASCII)
_OMISSION = re.compile(r"\.{3,}|\[[^\[\]]*\]")
_SIGN = re.compile(r"[<>!]=|[<>≤≥≠✓✔✗✘❌]")
_LONGEST_TERM = 3


def quotation_faults(claim: str, evidence: str, *, titles: bool = False) -> Iterator[Finding]:
    """With `titles`, the title of a work is left to the rule for names."""
    source = _tokens(evidence)
    prose = CODE.sub(lambda code: re.sub("[\"']", " ", code[1]), claim)
    for match in QUOTATION.finditer(prose):
        quoted = match[match.lastindex or 0]
        if not (titles and _is_title(quoted)) and not _is_verbatim(quoted, source):
            yield _misquotation(quoted, evidence)


def altered_quotations(claim: str, evidence: str) -> Iterator[Finding]:
    """Like `quotation_faults`, but a few words in quotation marks may be a term or a label."""
    terms = QUOTATION.sub(lambda it: "" if len(words(it[0])) <= _LONGEST_TERM else it[0], claim)
    return quotation_faults(terms, evidence, titles=True)


def address_faults(claim: str, evidence: str) -> Iterator[Finding]:
    # Part of an address is another address: example.co is not example.com.
    whole = (rf"(?<![\w-]){re.escape(each)}(?![\w-]|\.\w)" for each in addresses_in(claim))
    if not all(re.search(each, evidence, re.IGNORECASE | re.ASCII) for each in whole):
        yield unconfirmed(Fault.LINK, "It gives a web address that is not in the source.")


def addresses_in(text: str) -> list[str]:
    rest = URL.sub(" ", text)
    return [*URL.findall(text), *_EMAIL.findall(rest), *_DOMAIN.findall(_EMAIL.sub(" ", rest))]


def says_verbatim(evidence: str, claim: str) -> bool:
    """Whether the two differ in nothing but case, spacing and punctuation."""
    return _tokens(claim) == _tokens(evidence) and signs_in(claim) == signs_in(evidence)


def signs_in(text: str) -> list[str]:
    """Return the marks that mean something, unlike punctuation."""
    return _SIGN.findall(text)


def _is_title(quoted: str) -> bool:
    long_words = re.findall(r"\b[^\W\d_]{4,}", quoted)
    return (
        quoted[0].isupper() and len(long_words) > 1 and all(word.istitle() for word in long_words)
    )


def _is_verbatim(quoted: str, source: str) -> bool:
    """Marked omissions and insertions are allowed, if the rest stays in its order."""
    at = 0
    for piece in map(_tokens, _OMISSION.split(quoted)):
        if piece.strip():
            at = source.find(piece, at)
            if at < 0:
                return False
            at += len(piece) - 1
    return True


def _tokens(text: str) -> str:
    spaced = CJK.sub(lambda run: f" {' '.join(run.group())} ", text.casefold())
    return " ".join(["", *re.findall(r"[^\W_]+", spaced), ""])


def _misquotation(quoted: str, evidence: str) -> Finding:
    reason = f"The source does not have the words {shown(quoted)}."
    ours = set(words(quoted))
    altered = len(ours) > _LONGEST_TERM and len(ours & set(words(evidence))) > len(ours) / 2
    return (contradicted if altered else unconfirmed)(Fault.QUOTATION, reason)
