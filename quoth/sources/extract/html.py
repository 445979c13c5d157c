"""Web pages, and telling one with text from a shell or a wall."""

import plistlib
import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from quoth.files import decode
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, compose
from quoth.sources.extract.formats import SNIFFED_BYTES, UNKNOWN_FORMAT, Raw, refuse_if_by
from quoth.sources.extract.hidden import remove_hidden
from quoth.sources.extract.main_text import main_text
from quoth.sources.extract.metadata import page_metadata
from quoth.sources.extract.outline import outline, resolve

_WALL = re.compile(
    r"\b(?:enable|turn on|requires?) (?:javascript|cookies)|javascript is (?:disabled|required)"
    r"|\b(?:we use|site uses|accept(?: all)?) cookies|checking your browser"
    r"|\bverify(?:ing)? (?:that )?you(?: are|'re) (?:a )?human|are you a robot"
    r"|\b(?:log ?in|sign in|subscribe) to (?:continue|read|view)"
    r"|(?:verwende[nt]|nutz(?:t|en)|utilis(?:e|ons) des|utiliza(?:mos)?) cookies"
    r"|启用\s?javascript|使用\s?cookie|登录后(?:查看|继续)",
    re.IGNORECASE,
)
_MAX_WALL_CHARACTERS = 700
_GENERATOR = re.compile(rb'<meta name="generator" content="(\w+)"')


def parse_page(raw: Raw) -> Extracted:
    if generator := _GENERATOR.search(raw.data, 0, 4 * SNIFFED_BYTES):
        refuse_if_by(generator[1].decode())
    return parse_html(raw.data, raw.url, raw.charset)


def parse_webarchive(raw: Raw) -> Extracted:
    """Read a page as Safari saves it."""
    try:
        page = plistlib.loads(raw.data)["WebMainResource"]
        data, url = page["WebResourceData"], page["WebResourceURL"]
    except (ValueError, LookupError, TypeError):
        raise UnreadableError(UNKNOWN_FORMAT) from None
    return parse_page(Raw(data, url, charset=page.get("WebResourceTextEncodingName", "")))


def parse_html(data: bytes, url: str, charset: str = "") -> Extracted:
    # Servers say Latin-1 when nobody told them anything, so the page's own word comes first.
    is_default = charset.lower() == "iso-8859-1" and b"charset" in data[:SNIFFED_BYTES].lower()
    page = LexborHTMLParser(decode(data, "" if is_default else charset) or "")
    root, body = page.root, page.body
    if root is None or body is None:
        raise UnreadableError("It has no text.")
    metadata = page_metadata(root)
    base = _address(root, "base[href]", url) or url
    canonical = _address(root, "head link[rel=canonical][href]", base)
    scripted = root.css_first("script") is not None
    remove_hidden(root)
    pieces = main_text(page, outline(body, base), base)
    if not pieces and scripted:
        raise UnreadableError("It has no text until a browser runs its scripts.")
    document = compose(pieces, metadata)
    if len(document.text) < _MAX_WALL_CHARACTERS and _WALL.search(document.text):
        raise UnreadableError("It only asks for cookies, scripts or a sign-in.")
    return document.model_copy(update={"canonical": canonical})


def _address(root: LexborNode, selector: str, base: str) -> str | None:
    element = root.css_first(selector)
    return None if element is None else resolve(base, element.attrs.sget("href"))
