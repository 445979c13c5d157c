"""Finding what a revision needs. Only what the user typed can shape a web query."""

from collections.abc import Sequence
from dataclasses import dataclass

from quoth.concurrency import all_of, together
from quoth.document.report import Report
from quoth.handoffs import Brief, FollowUp, Instruction
from quoth.records.documents import Passage
from quoth.records.steps import Shortfall
from quoth.team.context import RunContext
from quoth.team.editor.tools import name_of
from quoth.team.fieldwork import Fieldwork
from quoth.team.guidance import Guidance


def has_given_out(context: RunContext) -> bool:
    """A named source may be gone for good, and must not bar every revision. All else can resume."""
    return bool(context.shortfall and context.shortfall.cause != "source")


@dataclass
class FurtherResearch:
    context: RunContext
    instruction: Instruction
    report: Report
    guidance: Guidance
    searched: tuple[str, ...] = ()
    web_queries: tuple[str, ...] = ()

    @property
    def uses_web(self) -> bool:
        """An instruction on a private report may itself be private, so there it takes --web."""
        return self.instruction.web or (self.report.is_public and not self.instruction.sources)

    @property
    def hint(self) -> str:
        """What to add when nothing was found."""
        return "" if self.uses_web else " The web was not searched: --web allows that."

    async def find(self, wanted: Sequence[FollowUp]) -> list[list[Passage]]:
        """Return the passages for each question, best first."""
        context, report = self.context, self.report
        if not wanted:
            return []
        brief = Brief(
            topic=report.topic,
            sources=self.instruction.sources or report.named,
            web=self.uses_web,
            language=report.language,
            since=report.since,
        )
        view = self.guidance.web_view(context.reuse_after(fresh=False), report.since)
        async with context.open_web(view) as web, together() as start:
            fieldwork = Fieldwork(context, brief, self.guidance, web, start)
            asked = (fieldwork.follow_up(name_of(it), it, private=False) for it in wanted)
            found = await all_of(asked)
        if failure := fieldwork.search_failure:
            context.fall_short(Shortfall(cause="search", message=failure))
        self.searched += fieldwork.searched
        self.web_queries += fieldwork.web_queries
        barred = () if self.instruction.sources else report.dropped
        return [[each for each in own if each.source.url not in barred] for own in found]
