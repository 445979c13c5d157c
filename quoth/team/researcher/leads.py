"""Where the best passages point: their links, and the headings that they stand under."""

import math
import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import islice, pairwise
from urllib.parse import unquote

from quoth.retrieval.keywords import bag
from quoth.retrieval.models.embedder import Embedder
from quoth.retrieval.pages import Lead, Page
from quoth.retrieval.queries import keywords, query_terms, spellings
from quoth.retrieval.ranking import Ranked, cosines
from quoth.text.terms import words

_LINKS_COMPARED = 16
_LINKS_A_PAGE = 400
_LISTED = 0.02
"""How much of a page's weight speaks for a link that stands anywhere on it."""
_MEANING = 4
_FAINT = 0.05
_THEIR_WORDS = 3
_HEADING_WORDS = range(2, 7)


def best_links(ranked: Sequence[Ranked], asked: str, known: Container[str]) -> list[Lead]:
    """Return links to unread pages, those first that good passages give in the asker's words."""
    return list(_voted(ranked, (), asked, known))


def promising_links(
    ranked: Sequence[Ranked],
    pages: Sequence[Page],
    asked: str,
    known: Container[str],
    embedder: Embedder | None,
) -> list[Lead]:
    """Like `best_links`, but weigh what the links' names mean, and lists of contents too."""
    votes = dict(islice(_voted(ranked, pages, asked, known).items(), _LINKS_COMPARED))
    if embedder and votes:
        likeness = cosines(list(map(_name, votes)), asked, embedder)
        votes = {
            lead: vote * math.exp(_MEANING * alike)
            for (lead, vote), alike in zip(votes.items(), likeness, strict=True)
        }
    return sorted(votes, key=lambda lead: -votes[lead])


def _voted(
    ranked: Sequence[Ranked], pages: Sequence[Page], asked: str, known: Container[str]
) -> dict[Lead, float]:
    """Return each unread page's link with its votes, most first."""
    wanted = set(query_terms(asked))
    votes: dict[str, float] = {}
    leads: dict[str, Lead] = {}

    def cast(given: Sequence[Lead], weight: float, for_nothing: int) -> None:
        for lead in {lead.url: lead for lead in given if lead.url not in known}.values():
            if shared := for_nothing + len(wanted & bag(_name(lead)).keys()):
                votes[lead.url] = votes.get(lead.url, 0) + weight**0.5 * shared
                leads.setdefault(lead.url, lead)

    of_pages: dict[str, float] = {}
    for item in ranked:
        cast(item.leads, item.weight, 1)
        url = item.passage.source.url
        of_pages[url] = of_pages.get(url, 0) + item.weight
    for page in pages:
        if page.source.url in of_pages:
            cast(page.links[:_LINKS_A_PAGE], _LISTED * of_pages[page.source.url], 0)
    return {leads[url]: votes[url] for url in sorted(votes, key=lambda url: -votes[url])}


def _name(lead: Lead) -> str:
    last = unquote(lead.url).rstrip("/").rpartition("/")[2].removesuffix(".html")
    return " ".join(dict.fromkeys(re.findall(r"[^\W\d_]+", f"{lead.text[:80]} {last[:80]}")))


def respelt(ranked: Sequence[Ranked], asked: str) -> list[str]:
    """Return the asker's keywords, with clipped names and split compounds as titles spell them."""
    spelt = {
        stems[0]: word
        for item in reversed(ranked)
        for word in keywords(item.passage.source.title)
        if len(stems := list(bag(word))) == 1
    }

    def in_full(word: str) -> str:
        longer = set[str]().union(*spellings(word, spelt)) - bag(word).keys()
        return spelt[min(longer)] if longer else word

    joined = (stem for pair in pairwise(words(asked)) for stem in bag("".join(pair)))
    compounds = (spelt[stem] for stem in joined if stem in spelt and stem.isascii())
    return [*map(in_full, keywords(asked)), *compounds]


def in_their_words(ranked: Sequence[Ranked], asked: str) -> list[str]:
    """Return the asker's words that the best titles and headings use too, as those spell them."""
    votes: dict[str, float] = {}
    spelt: dict[str, str] = {}
    for item in ranked:
        for word in keywords(item.passage.place):
            if len(stems := list(bag(word))) == 1:
                votes[stems[0]] = votes.get(stems[0], 0) + item.weight
                spelt.setdefault(stems[0], word)
    used = [max(forms, key=lambda form: votes.get(form, 0)) for forms in spellings(asked, votes)]
    best = sorted(
        {term for term in used if votes.get(term, 0) > _FAINT}, key=lambda t: (-votes[t], t)
    )
    return [spelt[term] for term in best[:_THEIR_WORDS]]


def best_headings(ranked: Sequence[Ranked], asked: str) -> list[list[str]]:
    """Return the sources' own names for the matter: headings with old words and new."""
    wanted = set(query_terms(asked))
    votes: Counter[str] = Counter()
    for item in ranked:
        for heading in item.passage.headings[-1:]:
            named = [word for word in keywords(heading) if not word[0].isdigit()]
            own = bag(" ".join(named)).keys()
            if len(named) in _HEADING_WORDS and own - wanted:
                votes[" ".join(named)] += round(1000 * item.weight * (1 + len(wanted & own)))
    return [heading.split() for heading, _ in votes.most_common()]
