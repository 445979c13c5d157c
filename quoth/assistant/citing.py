"""Finding sources for the user's own draft."""

import asyncio
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from quoth.assistant.runs import RunMethods
from quoth.commands.options import Spending, clean_questions, limits_of, locate, read_style
from quoth.errors import UsageError
from quoth.events import Emit, ignore
from quoth.handoffs import CiteRequest, Plan, Run
from quoth.team.user import NOBODY, User

if TYPE_CHECKING:
    from quoth.commands.cite.outcome import Citations


class CiteOptions(Spending, total=False):
    sources: str | Path | Iterable[str | Path]
    """Where to look. By default that is the whole archive."""
    web: bool
    """Whether to propose web queries for what is not found there."""
    style: str | Path | None
    output: str | Path | None


class CitingMethods(RunMethods):
    async def cite(
        self,
        draft: str | Path,
        *,
        on_event: Emit = ignore,
        user: User = NOBODY,
        **options: Unpack[CiteOptions],
    ) -> "Citations":
        """Find a source for each claim of a Markdown or Word draft, and write a cited copy.

        No query is sent unless `user.review` returns it, or `cite_from_web` is given it.
        """
        run = await self.submit_cite(draft, **options)
        await self.resume(run.id, on_event=on_event, user=user)
        return await self.citations(run.id)

    async def submit_cite(self, draft: str | Path, **options: Unpack[CiteOptions]) -> Run:
        request = await asyncio.to_thread(self._cite_request, Path(draft), options)
        return await self._queue("cite", request.draft.name, request)

    async def cite_from_web(
        self, run: str, approved: Sequence[str], *, on_event: Emit = ignore
    ) -> "Citations":
        """Finish a run that has `proposed` queries, by sending those that the user approved."""
        if not (await self.citations(run)).proposed:
            raise UsageError(f"No queries of run {run} wait for approval. Cite the draft again.")
        queries = (
            clean_questions([approved] if isinstance(approved, str) else approved)
            if approved
            else ()
        )

        async def review(plan: Plan) -> Sequence[str]:
            return queries

        await self.resume(run, on_event=on_event, user=User(review))
        return await self.citations(run)

    async def citations(self, run: str) -> "Citations":
        """Return what a run of `cite` found."""
        from quoth.commands.cite.outcome import Citations

        return Citations.stored(await self.run(run), self.workspace.root)

    async def erase_draft(self, run: str) -> None:
        """Remove for good all runs on this run's draft, and its files in `reports/drafts/`."""
        from quoth.commands.cite.erasing import erase_draft

        await asyncio.to_thread(erase_draft, self.library, run)

    def _cite_request(self, draft: Path, options: CiteOptions) -> CiteRequest:
        """A mistake is caught here, before anything is spent."""
        from quoth.commands.cite.drafts import place_for_copy, read_draft

        if unknown := options.keys() - CiteOptions.__annotations__.keys():
            raise UsageError(f"There is no option {min(unknown)!r}. docs/citing.md lists them.")
        draft, style = self._own(draft), options.get("style")
        output = self._own(Path(named)) if (named := options.get("output")) else None
        read_draft(self.workspace.root / draft)
        place_for_copy(self.workspace.root / draft, output and self.workspace.root / output)
        return CiteRequest(
            draft=draft,
            output=output,
            sources=locate(options.get("sources", ())),
            web=options.get("web", False),
            style=read_style(style) if style else None,
            **dict(limits_of({name: it for name, it in options.items() if it is not None})),
        )

    def _own(self, path: Path) -> Path:
        """Relative, so that a run resumed in a copy of the workspace works on the copy."""
        path = path.expanduser().resolve()
        self.workspace.refuse_foreign(path)
        return self.workspace.relative(path)
