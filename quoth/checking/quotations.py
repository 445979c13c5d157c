"""The exact rules for quotations and addresses: the evidence must hold them word for word."""

import re
from collections.abc import Iterator
from functools import cache

from publicsuffixlist import PublicSuffixList

from quoth.checking.finding import Fault, Finding, unconfirmed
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
_DOTTED = re.compile(
    rf"(?<![a-z0-9._@-])(?P<host>(?:[a-z0-9@-]{{1,63}}\.){{1,9}}(?P<ending>[a-z]{{2,24}}))"
    rf"(?![a-z0-9_(])(?P<path>/{_ADDRESS_END})?",
    re.IGNORECASE,
)
# In code, most other endings are as likely to be members, as in `user.name`.
_ONLY_IN_ADDRESSES = re.compile(
    "(?i:com|org|edu|gov)|net|example|io|ai|co|dev|xyz|biz|cn|de|uk|ru|eu|fr|jp|ly|tv"
)
_OF_FILES = {"py", "md", "sh", "rs", "pl", "so", "cc", "ps", "in", "am", "ac", "mk", "tf", "pm"}
_OF_FILES |= {"zip", "mov", "java", "pub", "map", "target", "properties"}
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,9}[A-Za-z]{2,20}", re.ASCII)
_OMISSION = re.compile(r"\.{3,}|\[[^\[\]]*\]")
# Signs mean something, unlike punctuation: HER2- is not HER2+.
_WORD = re.compile(r"[^\W_]+|[<>≤≥≠+%$€£¥₹]|(?<=\w)-(?![\w-])|(?<![\w-])-(?=\d)")
_UNIT_OR_LETTER = re.compile(r"(\d ?[mMGP][A-Zb][A-Za-z]?\b)|\D")
_LONGEST_TERM = 3


def quotation_faults(claim: str, evidence: str, *, titles: bool = False) -> Iterator[Finding]:
    """With `titles`, the title of a work is left to the rule for names."""
    source = _tokens(evidence)
    prose = CODE.sub(lambda code: re.sub("[\"']", " ", code[1]), claim)
    for match in QUOTATION.finditer(prose):
        quoted = match[match.lastindex or 0]
        if not (titles and _is_title(quoted)) and not _is_verbatim(quoted, source):
            yield unconfirmed(
                Fault.QUOTATION, f"The source does not have the words {shown(quoted)}."
            )


def altered_quotations(claim: str, evidence: str) -> Iterator[Finding]:
    """Like `quotation_faults`, but a few words in quotation marks may be a term or a label."""
    terms = QUOTATION.sub(lambda it: "" if len(words(it[0])) <= _LONGEST_TERM else it[0], claim)
    return quotation_faults(terms, evidence, titles=True)


def address_faults(claim: str, evidence: str, *, is_code: bool = False) -> Iterator[Finding]:
    # Part of an address is another address: example.co is not example.com.
    addresses = addresses_in(claim, is_code=is_code)
    whole = (rf"(?<![\w-]){re.escape(each)}(?![\w-]|\.\w)" for each in addresses)
    if not all(re.search(each, evidence, re.IGNORECASE | re.ASCII) for each in whole):
        yield unconfirmed(Fault.LINK, "It gives a web address that is not in the source.")


def addresses_in(text: str, *, is_code: bool = False) -> list[str]:
    rest = URL.sub(" ", text)
    dotted = _EMAIL.sub(" ", rest)
    prose = set() if is_code else {it[0] for it in _DOTTED.finditer(CODE.sub(" ", dotted))}
    domains = (it[0] for it in _DOTTED.finditer(dotted) if _is_domain(it, in_prose=it[0] in prose))
    return [*URL.findall(text), *_EMAIL.findall(rest), *domains]


def _is_domain(name: re.Match[str], *, in_prose: bool) -> bool:
    ending, has_path = name["ending"], len(name["path"] or "") > 1
    if _ONLY_IN_ADDRESSES.fullmatch(ending):
        return True
    is_likely = ending.islower() and (has_path or (in_prose and ending not in _OF_FILES))
    return is_likely and _public_suffixes().publicsuffix(ending) is not None


@cache
def _public_suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False, only_icann=True)


def says_verbatim(evidence: str, claim: str) -> bool:
    """Whether the two differ in nothing but case, spacing and a final full stop."""
    return _unspaced(claim) == _unspaced(evidence)


def _unspaced(text: str) -> str:
    """Between two words or figures a space counts, and so does a unit's case: mW is not MW."""
    lowered = _UNIT_OR_LETTER.sub(lambda it: it[1] or it[0].lower(), " ".join(text.split()))
    return re.sub(r"(?<![a-z]) (?!\d)|(?<!\d) (?![a-z])|[.。]$", "", lowered)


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
    return " ".join(["", *_WORD.findall(spaced), ""])
