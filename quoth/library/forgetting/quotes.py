"""Taking a source's words out of a note's text, and leaving every word of the user's."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from quoth.library.forgetting.traces import GAP, Traces, cut, word_spans, words_of
from quoth.library.notes.page import NotePage, plain
from quoth.library.notes.statements import bare, citation_in, read
from quoth.records.notes import Revision
from quoth.text.sentences import Bounds, sentence_spans

_LINE = re.compile(r".+")
_REFERENCE = re.compile(r"(?:— )?\[(?:\\.|[^\]\\\n])*\]\(([^\s()]+)\)(, \d{4}-\d\d-\d\d)?")
_QUOTED = re.compile(r"“([^“”]+)”|\"([^\"]+)\"")
_SUB_POINT = re.compile(r"[ \t]+(?:[-*+]|\d+[.)]) ")
_NO_WORDS = f'{GAP} \t>-*+—,.“”"'
_SHORTEST_QUOTE = 4
_SURE_MATCH = 3


class Authorship:
    """What research wrote in some notes. Their histories tell it from what the user added."""

    def __init__(self, histories: Iterable[Sequence[Revision]], urls: Collection[str]):
        self.urls = urls
        self.resting: set[str] = set()
        """The lines of the statements that cite one of `urls`."""
        self.said: set[str] = set()
        """The claims and quotes of those statements, as plain text."""
        for history in histories:
            seen: set[str] = set()
            stamped = 0
            for revision in history:
                number = NotePage(revision.text).revision
                # After a crash, or the loss of the archive, Quoth's writing is read as a file.
                if revision.cause == "research" or (revision.cause == "file" and number > stamped):
                    self._take(revision.text, seen, is_sure=revision.cause == "research")
                seen.update(map(bare, revision.text.split("\n")))
                stamped = max(stamped, number)

    def _take(self, text: str, seen: Collection[str], *, is_sure: bool) -> None:
        for statement, start, end in read(text):
            lines = list(map(bare, text[start:end].split("\n")))
            new = [line for line in lines if line and line not in seen]
            if not any(citation.url in self.urls for citation in statement.citations):
                continue
            if is_sure:
                self.resting.update(new)
                cited = ((line, citation_in(line)) for line in new)
                self.said.update(
                    c.quote if c else plain(line)
                    for line, c in cited
                    if not c or c.url in self.urls
                )
            elif lines[0] in new and not lines[0].startswith("“") and citation_in(lines[0]) is None:
                # A claim is one sentence. Any that follow it are the user's.
                self.said.update(plain(lines[0][a:b]) for a, b in sentence_spans(lines[0])[:1])


class QuoteRemover:
    def __init__(self, authorship: Authorship, texts: Sequence[str], traces: Traces):
        """`texts` are the versions of the forgotten sources."""
        self._research = authorship
        self._texts = texts
        self._traces = traces
        self._said = {line: words_of(line) for line in authorship.said}

    def without(self, text: str, earlier: Collection[str] = ()) -> tuple[str, bool]:
        """Return the text without the source, and whether a line of the user's was shortened.

        `earlier` are lines that the user wrote before Quoth had the source, which quote nothing.
        """
        is_shortened = False
        for statement, start, end in reversed(list(read(text))):
            block, rest = text[start:end], text[end:]
            elsewhere = {citation.url for citation in statement.citations} - {*self._research.urls}
            if spans := list(self._spans(block, bool(elsewhere), earlier)):
                lines = cut(block, spans).split("\n")
                kept = [line for line in lines if line.strip(_NO_WORDS)]
                is_shortened |= any(GAP in line and line not in block for line in kept)
                following = kept[0] if kept else rest.lstrip("\n")
                if lines[0] not in kept and following.startswith((" ", "\t")):
                    kept.insert(0, f"- {GAP}")  # Or a sub-point would fall to the point above.
                rest = rest if kept else rest.removeprefix("\n").removeprefix("\n")
                text = text[:start] + "\n".join(kept) + rest
        return text, is_shortened

    def _spans(self, block: str, cites_others: bool, earlier: Collection[str]) -> Iterator[Bounds]:
        references = [
            found
            for found in _REFERENCE.finditer(block)
            if found[1] in self._research.urls and (found[2] or "—" in found[0])
        ]
        lines = list(_LINE.finditer(block))
        if not references and all(bare(line[0]) in earlier for line in lines):
            return
        yield from (found.span() for found in references)
        yield from self._traces.spans(block)
        if cites_others and not references:
            return
        present = {c.quote if (c := citation_in(bare(x[0]))) else plain(bare(x[0])) for x in lines}
        for line in lines:
            own = [at for at in references if line.start() <= at.start() < line.end()]
            if bare(line[0]) in self._research.resting or plain(bare(line[0])) in self._said:
                yield line.span()
            elif own:
                quote = block[line.start() : own[0].start()]
                yield from _moved(self._quote_in(quote, present), line.start())
            elif references and not _SUB_POINT.match(line[0]):
                yield from _moved(self._edited(line[0], present), line.start())
        for quoted in _QUOTED.finditer(block):
            words = words_of(quoted[0])
            if len(words) >= _SHORTEST_QUOTE and self._is_in_source(words):
                yield quoted.span()

    def _quote_in(self, line: str, present: set[str]) -> list[Bounds]:
        """Return the source's words in what stands before a reference to it."""
        opening, closing = re.search('[“"]', line), max(map(line.rfind, '”"'))
        start = opening.start() if opening and opening.start() < closing else 0
        quote = line[start : closing + 1] if opening and start < closing else line
        words = words_of(quote)
        if opening and self._is_in_source(words):
            return [(start, start + len(quote))] if words else []
        found = self._edited(quote, present - {plain(quote[1:-1])}) or [
            span for text in self._texts for span in _shared(quote, words_of(text), _SURE_MATCH)
        ]
        return _moved(found, start)

    def _edited(self, line: str, present: Collection[str]) -> list[Bounds]:
        """Return what is left of research's words in a line of its that the user has changed."""
        candidates = (
            shared
            for said, words in self._said.items()
            if said not in present and 2 * len(shared := _shared(line, words, 1)) >= len(words)
        )
        return max(candidates, key=len, default=[])

    def _is_in_source(self, words: Sequence[str]) -> bool:
        return f" {' '.join(words)} " in self._wording

    @cached_property
    def _wording(self) -> str:
        return "".join(f" {' '.join(words_of(text))} \n" for text in self._texts)


def quotes_in(text: str, urls: Collection[str]) -> Iterator[str]:
    """Yield what a note quotes from these addresses, even in lines that the user has added to."""
    for reference in _REFERENCE.finditer(text):
        before = text[text.rfind("\n", 0, reference.start()) + 1 : reference.start()]
        if reference[1] in urls and (quote := re.search("“(.+)”", before)):
            yield plain(quote[1])


def _shared(line: str, original: Sequence[str], least: int) -> list[Bounds]:
    """Return the places of the line's words that `original` has too, in runs of `least`."""
    places = word_spans(line)
    runs = SequenceMatcher(None, words_of(line), original, autojunk=False).get_matching_blocks()
    return [place for at, _, size in runs if size >= least for place in places[at : at + size]]


def _moved(spans: Iterable[Bounds], offset: int) -> list[Bounds]:
    return [(start + offset, end + offset) for start, end in spans]
