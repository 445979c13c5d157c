from quoth.records.documents import Link
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.pages import page_of
from quoth.retrieval.passages import cut
from quoth.sources.extract.document import Piece, compose


def heading(text, level=2):
    return Piece("heading", text, level)


def linked(text, name, url, kind="paragraph"):
    start = text.index(name)
    return Piece(kind, text, links=(Link(url, start, start + len(name)),))


def snapshot(title, *pieces, private=False):
    """Return a stored page. A piece that is a string is a paragraph."""
    pieces = [Piece("paragraph", each) if isinstance(each, str) else each for each in pieces]
    url = f"https://example.org/{'-'.join(title.lower().split())}"
    return compose([heading(title, 1), *pieces]).snapshot(url, title, {}, private=private)


def page(title, *pieces):
    return page_of(snapshot(title, *pieces))


def passages(title, *paragraphs, private=False):
    """Return one passage for each paragraph."""
    pieces = [each for at, text in enumerate(paragraphs) for each in (heading(f"{at}."), text)]
    return cut(snapshot(title, *pieces, private=private))


def evidence(*snapshots):
    ledger = Ledger()
    return [ledger.add(passage) for each in snapshots for passage in cut(each)]


KILN = (
    "A kiln fires stoneware at 1,260 degrees, which takes about nine hours.",
    "The kiln must cool for a full day before it is opened, or the glaze will crack.",
    "The controller's soak_minutes setting holds the top temperature. The default is ten minutes.",
    "Pass --slow-ramp to the controller when the pots have thick walls.",
)
