"""The sites that free text says to avoid or prefer."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from quoth.text.lists import LIST_MARK

_SITE = re.compile(
    r"(?<![\w@-])(?:https?://)?(?:www\.)?"
    r"((?:[\w-]+\.)+[^\W_]{2,}|(?:\d+\.){3}\d+)(:\d+)?(/[\w./~%-]*\w)?(?:/?[?#][^\s,)>]*)?"
)
_VERBS = re.compile(
    r"(?P<negated>(?:\bnot(?: to)?|n't|\bnever) )?(?:"
    r"(?P<avoid>\b(?:avoid|block|exclude?)(?:ed)?\b|避免|避开|屏蔽)"
    r"|(?P<prefer>\bprefer(?:red)?\b|优先)"
    r"|(?P<use>\b(?:use|cite|read|trust)\b))"
)
_LEAD_IN = re.compile(
    r"(?:\W|\b(?:these|the|following|any|anything|from|on|like|such as|using|citing"
    r"|(?:web)?sites?|domains?|sources?|pages?)\b|网站)*"
)
_ITEM_BREAK = re.compile(r"[,;、]|\b(?:and|or)\b")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|。")
_REMARK = re.compile(r"[,;] \S+ (?:is|are|has|have)\b.*")
_ASIDE = re.compile(r"\([^()]*\)")
_LINK = re.compile(r"\[[^\[\]]*\]\(([^()]*)\)")


def sites(text: str, wish: str) -> tuple[str, ...]:
    """Return the sites that lower-case `text` names for `wish`: `avoid` or `prefer`."""
    text = _ASIDE.sub(" ", _LINK.sub(r"\1", text))
    verbs = list(_VERBS.finditer(text))
    ends = [verb.start() for verb in verbs if _wish(verb)] + [len(text)]
    found = (
        site
        for verb in verbs
        if _wish(verb) == wish
        for site in _listed(text[verb.end() : next(end for end in ends if end >= verb.end())])
    )
    return tuple(dict.fromkeys(found))


def _wish(verb: re.Match[str]) -> str | None:
    if verb["use"]:
        return "avoid" if verb["negated"] else None
    return None if verb["negated"] else verb.lastgroup


def _listed(text: str) -> Iterator[str]:
    """Yield the sites in the rest of a verb's sentence, and in a list that stands below it."""
    first, *below = text.split("\n")
    sentence, *later = _SENTENCE_END.split(first)
    # After a whole sentence, the next item of a list is a wish of its own.
    opens = sentence.endswith(":") or _SITE.search(sentence) or _LEAD_IN.fullmatch(sentence)
    items = takewhile(lambda line: LIST_MARK.match(line) or _opening_site(line), below)
    for line in (_REMARK.sub("", sentence), *(items if opens and not later else ())):
        pieces = _ITEM_BREAK.split(_SENTENCE_END.split(LIST_MARK.sub("", line))[0])
        yield from filter(None, map(_opening_site, pieces))


def _opening_site(item: str) -> str | None:
    """A site further on, as in "jargon, as example.org does", is not what the verb is about."""
    found = _SITE.search(item)
    if not found or not _LEAD_IN.fullmatch(item[: found.start()]):
        return None
    host, port, path = found.groups("")
    with suppress(UnicodeError):
        host = host.encode("idna").decode()
    return host + port + path
