"""Web pages: decoding them, and telling a page with text from a shell or a wall."""

import re
from codecs import BOM_UTF8

from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from selectolax.lexbor import LexborHTMLParser, LexborNode

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, compose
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
_SOUND_BYTES_A_FAULT = 4


def parse_html(data: bytes, url: str, charset: str = "") -> Extracted:
    page = LexborHTMLParser(_decoded(data, charset))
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


def _decoded(data: bytes, charset: str) -> str:
    # UTF-8 is almost never an accident, whereas declarations are often wrong.
    text = data.decode("utf-8-sig", errors="ignore")
    valid = len(text.encode())
    if _SOUND_BYTES_A_FAULT * (len(data.removeprefix(BOM_UTF8)) - valid) <= valid - len(text):
        return text
    # Servers say Latin-1 when nobody told them anything, and no bytes contradict that.
    told = "" if charset.lower() == "iso-8859-1" else charset
    labels = (told, detect_encoding(data, from_html_meta=True), detect_encoding(data))
    return bytes_to_str(data, fallback_encodings=list(filter(None, labels)))


def _address(root: LexborNode, selector: str, base: str) -> str | None:
    element = root.css_first(selector)
    return None if element is None else resolve(base, element.attrs.sget("href"))
