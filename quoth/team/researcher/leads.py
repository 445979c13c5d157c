"""Where the best passages point."""

from collections.abc import Container, Sequence
from urllib.parse import unquote

from quoth.retrieval.pages import Lead
from quoth.retrieval.ranking import Ranked
from quoth.text.terms import terms


def best_links(ranked: Sequence[Ranked], asked: str, known: Container[str]) -> list[Lead]:
    """Return links to unread pages, those first that good passages give in the asker's words."""
    wanted = set(terms(asked))
    votes: dict[str, float] = {}
    leads: dict[str, Lead] = {}
    for item in ranked:
        for lead in {lead.url: lead for lead in item.leads if lead.url not in known}.values():
            name = f"{lead.text[:80]} {unquote(lead.url).rstrip('/').rpartition('/')[2][:80]}"
            shared = len(wanted.intersection(terms(name)))
            votes[lead.url] = votes.get(lead.url, 0) + item.weight**0.5 * (1 + shared)
            leads.setdefault(lead.url, lead)
    return [leads[url] for url in sorted(votes, key=lambda url: -votes[url])]
