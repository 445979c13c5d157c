"""E-mail with its attachments, and web pages that a browser has saved in the same form."""

import email
import email.policy
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from typing import cast
from urllib.parse import quote

from quoth.files import decode
from quoth.sources.errors import IN_PART, UnreadableError
from quoth.sources.extract.document import Extracted, Piece, ScansError, compose, tidy
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.html import parse_html
from quoth.sources.extract.metadata import describe
from quoth.sources.extract.outline import all_of_page
from quoth.sources.extract.plain import plain_pieces

_MAX_DEPTH = 5
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def parse_mail(raw: Raw, parse: Callable[[Raw], Extracted]) -> Extracted:
    """`parse` reads an attachment. One that cannot be read is named, and costs only itself."""
    # A mail server may pad lines, which must not hide where one was broken.
    lines = raw.data.lstrip(b"\xef\xbb\xbf\r\n").splitlines()
    data = b"\n".join(line.rstrip(b" \t") for line in lines)
    message = email.message_from_bytes(data, policy=email.policy.default)
    if message.get_content_type() in _SEALED:
        raise UnreadableError("It is a message that is encrypted or sealed with a signature.")
    body = cast(EmailMessage | None, message.get_body(("html", "plain")))
    if body and body["Content-Location"] and not _header(message, "To"):
        return parse_html(_bytes(body), str(body["Content-Location"]), _charset(body))
    pieces, missed, scans = [*_headers(message), *(_body(body) if body else ())], [], 0
    for name, attached in _attachments(message, raw):
        try:
            document = parse(attached)
        except UnreadableError as error:
            scans += error.pages if isinstance(error, ScansError) else 0
            missed.append(f"the attachment {name}: {error}")
            continue
        scans += document.scans
        missed += [f"the attachment {name}: {document.omission}"] if document.omission else []
        pieces += (Piece("heading", name, 1), *_as_section(document))
    sent = getattr(_header(message, "Date"), "datetime", None)
    senders = [
        each.display_name or each.addr_spec
        for each in getattr(_header(message, "From"), "addresses", ())
    ]
    metadata = describe(str(_header(message, "Subject") or ""), senders, str(sent or ""))
    omission = f"{IN_PART}. About {' About '.join(missed)}" if missed else None
    return compose(pieces, metadata).model_copy(update={"omission": omission, "scans": scans})


def _header(message: EmailMessage, name: str) -> object:
    try:
        return message[name]
    except (IndexError, ValueError, AttributeError):  # Python's parser fails on some bad addresses.
        return None


def _headers(message: EmailMessage) -> Iterator[Piece]:
    for name in ("From", "To", "Cc", "Date", "Subject"):
        if value := _header(message, name):
            yield Piece("item", tidy(f"{name}: {value}"), 1)


def _body(part: EmailMessage) -> list[Piece]:
    text = decode(_bytes(part), _charset(part)) or ""
    return all_of_page(text, "") if part.get_content_subtype() == "html" else plain_pieces(text)


def _attachments(message: EmailMessage, raw: Raw) -> Iterator[tuple[str, Raw]]:
    for part in message.iter_parts():
        part = cast(EmailMessage, part)
        kind, name = part.get_content_type(), tidy(part.get_filename() or "")
        is_logo = kind.startswith("image/") and not part.is_attachment()
        if kind.startswith("multipart/"):
            yield from _attachments(part, raw)
        elif kind == "message/rfc822" or (name and not is_logo and "signature" not in kind):
            if raw.url.count("!/") >= _MAX_DEPTH:
                raise UnreadableError(f"Its attachments are nested over {_MAX_DEPTH} deep.")
            inner = cast(EmailMessage, part.get_payload(0)) if part.is_multipart() else None
            name = name or tidy(str(_header(inner, "Subject") or "") if inner else "") or "message"
            data = inner.as_bytes() if inner else _bytes(part)
            url = f"{raw.url}!/{quote(name, safe='')}"
            yield name, Raw(data, url, kind, _charset(part), raw.ocr)


def _as_section(document: Extracted) -> Iterator[Piece]:
    """Its pages are not the message's, so each passage is cited by the attachment's name."""
    end = 0
    for block in document.blocks:
        text, opens = document.text[block.start : block.end], block.start - end > 1
        level = block.level + (block.kind == "heading")
        yield Piece(
            block.kind, text, level, head=block.head, opens=opens, cells=block.cells, ocr=block.ocr
        )
        end = block.end


def _bytes(part: EmailMessage) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def _charset(part: EmailMessage) -> str:
    return part.get_content_charset() or ""
