"""E-books, which are web pages in a ZIP file with a list of their order."""

import io
import posixpath
import re
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

from quoth.files import decode
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, compose
from quoth.sources.extract.formats import DAMAGE, Raw
from quoth.sources.extract.metadata import describe
from quoth.sources.extract.outline import all_of_page

# To a parser of HTML these would stay open, and swallow the chapter.
_EMPTY_ELEMENT = re.compile(r"<(title|script|style|a|span|div|iframe)\b([^<>]*)/>")
_SHEET = re.compile(r"""<link\b[^<>]*?href=["']([^"'<>]+\.css)["']""")


def parse_epub(raw: Raw) -> Extracted:
    try:
        with zipfile.ZipFile(io.BytesIO(raw.data)) as book:
            return _read(book)
    except DAMAGE:
        raise UnreadableError("It is a damaged or incomplete e-book.") from None


def _read(book: zipfile.ZipFile) -> Extracted:
    container = ElementTree.fromstring(book.read("META-INF/container.xml"))
    path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(book.read(path))
    files = {
        item.get("id"): posixpath.join(posixpath.dirname(path), unquote(item.attrib["href"]))
        for item in package.iterfind(".//{*}manifest/{*}item")
        if "nav" not in item.get("properties", "").split()
    }
    order = (item.get("idref") for item in package.iterfind(".//{*}spine/{*}itemref"))
    chapters = dict.fromkeys(posixpath.normpath(files[each]) for each in order if each in files)
    if "META-INF/encryption.xml" in book.namelist():
        locked = unquote(book.read("META-INF/encryption.xml").decode(errors="replace"))
        if any(chapter in locked for chapter in chapters):
            raise UnreadableError("It is an e-book that is locked by its seller.")
    pieces = [piece for name in chapters for piece in all_of_page(_chapter(book, name), "")]

    def declared(name: str) -> list[str]:
        return [each.text or "" for each in package.iterfind(f".//{{*}}metadata/{{*}}{name}")]

    title, day, publisher = ("".join(declared(name)[:1]) for name in ("title", "date", "publisher"))
    return compose(pieces, describe(title, declared("creator"), day, publisher=publisher))


def _chapter(book: zipfile.ZipFile, name: str) -> str:
    """Return it with its style sheets, which say what is struck out, hidden or raised."""
    page = _EMPTY_ELEMENT.sub(r"<\1\2></\1>", decode(book.read(name)) or "")
    linked = (posixpath.join(posixpath.dirname(name), unquote(it)) for it in _SHEET.findall(page))
    sheets = (it for it in map(posixpath.normpath, linked) if it in book.NameToInfo)
    return page + "".join(f"<style>{decode(book.read(it))}</style>" for it in sheets)
