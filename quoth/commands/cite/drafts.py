"""Opening a draft, and choosing where its cited copy goes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from quoth.commands.cite.markdown import MarkdownDraft
from quoth.commands.cite.marks import Marks
from quoth.commands.cite.statements import Piece, Statement, statements_of
from quoth.commands.cite.word import WordDraft
from quoth.errors import UsageError
from quoth.files import read_text
from quoth.publish.reader import MAX_MARKDOWN_BYTES
from quoth.publish.seal import is_replaceable, make_room
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.formats import DAMAGE, format_of
from quoth.sources.folders.opening import load
from quoth.text.language import language_of

MAX_SENTENCES = 10_000
_SUFFIXES = (".docx", ".md", ".markdown", ".mdown", ".qmd", ".rmd", ".txt", "")


class DraftFile(Protocol):
    @property
    def default_style(self) -> str | None: ...

    def pieces(self) -> Iterator[Piece[Any]]: ...

    def cited(self, marks: Marks[Any]) -> bytes:
        """Return the copy. The file is of no further use."""


@dataclass(frozen=True)
class Draft:
    path: Path
    file: DraftFile
    text: str
    language: str
    statements: list[Statement[Any]]


def check_name(name: str) -> None:
    if Path(name).suffix.lower() not in _SUFFIXES:
        raise UsageError(f"{name} is not Markdown or Word. Save it as .docx or .md.")


def read_draft(path: Path) -> Draft:
    check_name(path.name)
    try:
        file = _opened(path)
        pieces = list(file.pieces())
    except UnreadableError as error:
        raise UsageError(f"Cannot read {path}. {error}") from None
    except DAMAGE:
        raise UsageError(f"{path} is damaged. Open it in Word, and save it again.") from None
    text = "\n".join(piece.text for piece in pieces)
    language = language_of(text)
    statements = list(statements_of(pieces, language))
    if len(statements) > MAX_SENTENCES:
        raise UsageError(f"{path} has over {MAX_SENTENCES:,} sentences. Cite it in parts.")
    if not any(each.is_claim for each in statements):
        raise UsageError(f"{path} has no sentence to find a source for. Name a draft that has.")
    return Draft(path, file, text, language, statements)


def place_for_copy(draft: Path, output: Path | None) -> Path:
    """Return a path at which nothing of the user's is lost: NAME.cited.md, unless they name one."""
    beside = draft.with_name(f"{draft.stem}.cited{draft.suffix or '.md'}")
    if output is None or output.is_dir():
        return make_room(output / beside.name if output else beside)
    if not is_replaceable(output) or (output.exists() and output.samefile(draft)):
        raise UsageError(f"That would overwrite {output}. Choose another name for the copy.")
    if (output.suffix.lower() == ".docx") != (draft.suffix.lower() == ".docx"):
        raise UsageError(f"The copy has the draft's format. End its name with {beside.suffix}.")
    return output


def _opened(path: Path) -> DraftFile:
    raw = load(path)
    kind = format_of(raw)
    if kind == "docx":
        return WordDraft(raw.data)
    if path.suffix.lower() == ".docx" or kind not in ("markdown", "text"):
        raise UnreadableError("It is not what its name says. Save it as .docx or .md.")
    newline = "\r\n" if b"\r\n" in raw.data.replace(b"\0", b"") else "\n"
    return MarkdownDraft(read_text(path, MAX_MARKDOWN_BYTES), newline)
