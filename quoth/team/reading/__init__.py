"""What researchers read from: the web, or the sources that the user named."""

from quoth.team.reading.collection import Collection, FetchedPages, WebView
from quoth.team.reading.named import open_sources, read_named
from quoth.team.reading.web import WebCollection

__all__ = ["Collection", "FetchedPages", "WebCollection", "WebView", "open_sources", "read_named"]
