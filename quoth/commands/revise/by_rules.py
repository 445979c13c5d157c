"""What can be revised with no chat model: cutting, and adding the sources' own words."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from quoth.checking.review.known import Known
from quoth.checking.review.reviewer import review
from quoth.commands.ask.follow_ups import subject_of, with_subject
from quoth.commands.ask.pointed import Point
from quoth.commands.revise.cutting import is_content, remaining, without_sources
from quoth.commands.revise.research import FurtherResearch
from quoth.commands.revise.revisable import Draft, Revisable
from quoth.document.blocks import Block, Heading, all_text
from quoth.document.report import Report
from quoth.document.sentence import plain, text_of
from quoth.handoffs import FollowUp
from quoth.records.documents import Passage
from quoth.records.steps import Shortfall
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.pages import Page, pages_of
from quoth.retrieval.queries import short_query
from quoth.retrieval.relevance import relevance
from quoth.team.quotes import in_full
from quoth.team.quotes.excerpts import word_count
from quoth.text.terms import coverage

_SHORTER = 0.6
_QUOTED = 4
_IT = r"(?:it|this|(?:the|this) report)"
_LENGTH = r"(?:(?:to|by|in|at most|under|about) )*(?:(?P<words>\d[\d,]*) words|(?P<half>half))"
_SHORTEN = re.compile(
    rf"(?:(?:make {_IT} )?(?:much |a bit |a little )?(?:shorter|briefer|more concise)"
    rf"|(?:shorten|condense|trim|cut)(?: {_IT})?(?: down)?|(?=at most|under))[ :,]*(?:{_LENGTH})?",
    re.IGNORECASE,
)
_DROP = re.compile(
    r"(?:drop|remove|delete|cut|leave out|do not use|don['’]t use) (?:the |that |this )?"
    r"(?:(?P<kind>source|section)s?\b ?(?:on |about |called |from )?)?"
    r"(?P<name>.*?)(?: (?P<last>source|section)s?)?",
    re.IGNORECASE,
)
_ADD = re.compile(
    r"add (?:an? )?(?:new )?(?:section|part|paragraph|something|more) (?:on|about):? (?P<name>.+)",
    re.IGNORECASE,
)
_NEXT = re.compile(
    r"; |,? (?:and |then )+(?=(?:make|shorten|drop|remove|delete|add|rewrite|write|for) )", re.I
)
_WHAT_RULES_CAN = (
    'With none, revise can do "shorter", "at most 300 words", "drop source 3", "drop example.com", '
    '"remove the section on costs" and "add a section on fines".'
)


@dataclass(frozen=True)
class RuleReviser:
    found: Revisable
    research: FurtherResearch

    async def revise(self) -> Draft:
        """Each clause is understood whole or not at all, since a near miss would cut too much."""
        ways: dict[re.Pattern[str], Callable[[Report, re.Match[str]], Awaitable[Draft]]]
        ways = {_SHORTEN: self._shorten, _DROP: self._drop, _ADD: self._add}
        report, remarks, undone = self.found.report, list[str](), list[str]()
        clauses = _NEXT.split(self.research.instruction.text)
        for clause in clauses:
            bare = re.sub(r"^please |,? please$", "", clause.strip(" .!"), flags=re.IGNORECASE)
            if said := next(filter(None, (way.fullmatch(bare) for way in ways)), None):
                draft = await ways[said.re](report, said)
                report, remarks = draft.report, [*remarks, *draft.remarks]
            else:
                undone.append(f"“{clause}” needs a chat model.")
        if len(undone) == len(clauses):
            run, message = self.research.context.run.id, " ".join([*undone, _WHAT_RULES_CAN])
            remedy = f"`quoth setup` chooses a model, and `quoth resume {run}` then revises."
            self.research.context.fall_short(
                Shortfall(cause="model", message=message, remedy=remedy)
            )
            return Draft(report)
        return Draft(report, (*remarks, *undone))

    async def _shorten(self, report: Report, said: re.Match[str]) -> Draft:
        """Cut the parts that bear least on the topic. The opening and the user's edits stay."""
        body, words = report.body, _words(*report.body)
        share = 0.5 if said["half"] else _SHORTER
        most = int(said["words"].replace(",", "")) if said["words"] else round(words * share)
        opening = len(report.summary) or next(
            at + 1 for at, it in enumerate(body) if is_content(it)
        )
        free = [
            at
            for at, block in enumerate(body)
            if at >= opening and is_content(block) and not self.found.reworded(block)
        ]
        await self.research.context.warm_ranker()
        scores = await asyncio.to_thread(relevance, report.topic, [_text(body[at]) for at in free])
        worth = dict(zip(free, scores or [-at for at in free], strict=True))
        left: list[Block | None] = list(body)
        for at in sorted(free, key=worth.__getitem__):
            if _words(*report.body) > most:
                left[at] = None
                report = report.with_body(remaining(body, left))
        if (now := _words(*report.body)) <= most:
            return Draft(report)
        return Draft(report, (f"It has {now:,} words. To cut what is left needs a chat model.",))

    async def _drop(self, report: Report, said: re.Match[str]) -> Draft:
        kind, name = (said["kind"] or said["last"] or "").lower(), said["name"].strip("\"“”'‘’ ")
        headings = [] if kind == "source" else _headings_like(name, report)
        if len(headings) == 1:
            return Draft(_without_section(report, headings[0]))
        if headings or kind == "section":
            listed = (f"  {each.heading}" for each in report.sections)
            return Draft(report, ("Say which section, in the words of its heading:", *listed))
        if urls := self._sources_like(name):
            return Draft(await without_sources(report, urls, self.research.context))
        if not kind:
            return Draft(
                report, (f"“{name}” is no section or source, so this needs a chat model.",)
            )
        listed = (f"  {own[0]}. {source.identity}" for source, own in self.found.sources.items())
        return Draft(report, ("Say which source, by its number or its site:", *listed))

    def _sources_like(self, name: str) -> set[str]:
        """Numbers and a site may stand for several sources. Other words must fit just one."""
        if re.fullmatch(r"(?:[\W\d]|and)*\d\W*", name):
            numbered = [self.found.numbered(int(each)) for each in re.findall(r"\d{1,6}", name)]
            return {source.url for source in numbered if source} if all(numbered) else set()
        urls, name = {it.url: it.identity for it in self.found.sources}, name.casefold()
        of_site = {url for url in urls if f".{name}." in f".{urlsplit(url).hostname}."}
        like = {url for url, own in urls.items() if coverage(name, f"{own} {url}") == 1}
        return of_site or (like if len(like) == 1 else set())

    async def _add(self, report: Report, said: re.Match[str]) -> Draft:
        context, name = self.research.context, said["name"]
        subject = subject_of(report.topic, report.cited)
        # Only a public report's sources may have a say in the words of a query.
        query = short_query(f"{name} {subject if report.is_public else report.topic}")
        [found] = await self.research.find([FollowUp(question=query, query=query)])
        # A ledger knows a passage again when its page has been fetched anew.
        told, read = Ledger(report.cited), (item.passage for item in report.evidence)
        pages = pages_of({it.key: it for it in (*read, *found) if it not in told}.values())
        point = Point(with_subject(name, subject), subject, context.library.memory)
        best = await asyncio.to_thread(_to_quote, name, point, pages, report)
        if not best:
            return Draft(report, (f"Nothing new was found on “{name}”.{self.research.hint}",))
        ledger = Ledger(report.evidence, first=report.next_evidence)
        quotes = in_full(list(map(ledger.add, best)))
        passed, _ = await review(
            context, Known(ledger, report.request), "added", quotes, repair=False
        )
        below = (Heading(it.line, 3) if isinstance(it, Heading) else it for it in passed)
        body = (*report.body, Heading(plain(name[0].upper() + name[1:])), *below)
        return Draft(report.with_body(body).model_copy(update={"evidence": tuple(ledger)}))


def _to_quote(name: str, point: Point, pages: list[Page], report: Report) -> list[Passage]:
    """Return what speaks to the point, or else a section of that name, or else rows of that name.

    A passage is quoted whole, so a word somewhere in it is not enough.
    """
    best = point.passages(pages)
    met = [it for it in best if point.is_met_by("\n".join((*it.headings[-1:], it.text)))]
    # On any other page, a heading such as "Costs" may be about something else.
    cited = {item.passage.source.url for item in report.cited}
    own = (page for page in pages if page.source.private or page.source.url in cited)
    sections = ([it for it in page.passages if _is_headed(name, it)] for page in own)
    rows = [it for it in best if it.table and _has_a_row(name, it)]
    return (met or max(sections, key=len, default=[]) or rows)[:_QUOTED]


def _is_headed(name: str, passage: Passage) -> bool:
    return any(coverage(name, heading) == 1 for heading in passage.headings[-1:])


def _has_a_row(name: str, passage: Passage) -> bool:
    return any(coverage(name, row.partition("\t")[0]) == 1 for row in passage.text.splitlines())


def _headings_like(name: str, report: Report) -> list[int]:
    texts = {at: text_of(it.line) for at, it in enumerate(report.body) if isinstance(it, Heading)}
    same = [at for at, text in texts.items() if text.casefold() == name.casefold()]
    return same or [at for at, text in texts.items() if coverage(name, text) == 1]


def _without_section(report: Report, start: int) -> Report:
    body = report.body
    levels = {at: it.level for at, it in enumerate(body) if isinstance(it, Heading)}
    ends = (at for at, level in levels.items() if at > start and level <= levels[start])
    return report.with_body((*body[:start], *body[next(ends, len(body)) :]))


def _text(*blocks: Block) -> str:
    return " ".join(each.text for each in all_text(blocks))


def _words(*blocks: Block) -> int:
    return word_count(_text(*blocks))
