"""What `cite` finds: `verify`'s shape, with the passages."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Self

from pydantic import computed_field

from quoth.commands.verify.outcome import Verification, Verified
from quoth.document.sentence import Verdict
from quoth.errors import NotFoundError
from quoth.handoffs import CiteRequest, Result, Run, Status
from quoth.records.documents import Passage

Standing = Literal["supported", "contradicted", "unfound"]
OUTPUT = "citations"
"""Where a run's result holds them, among its `outputs`."""


class Sourced(Verified):
    passages: tuple[Passage, ...] = ()
    """The words that support or contradict it, or else those that came nearest."""
    judged: bool = False
    """Whether a chat model gave the verdict."""

    @property
    def standing(self) -> Standing:
        if self.verdict is Verdict.UNCONFIRMED:
            return "unfound"
        return "contradicted" if self.failed else "supported"


class Citations(Verification):
    """`report` is the draft. `uncited` are its sentences that state no fact."""

    sentences: tuple[Sourced, ...]
    cited_copy: Path
    run: str
    status: Status = "complete"
    message: str = ""
    searched: tuple[str, ...] = ()
    proposed: tuple[str, ...] = ()
    """Web queries that wait for the user's approval. None of them has been sent."""

    @classmethod
    def of(cls, result: Result) -> Self:
        if not isinstance(found := result.outputs.get(OUTPUT), dict):
            raise NotFoundError(f"Run {result.run} has no cited draft. {result.message}".strip())
        return cls.model_validate({**found, "status": result.status, "message": result.message})

    @classmethod
    def stored(cls, run: Run, root: Path) -> Self:
        """The result says where the files were, and the workspace may have moved since."""
        found, request = cls.of(run.result), CiteRequest.model_validate(run.input)
        draft, name = root / request.draft, found.cited_copy.name
        place = root / (request.output or draft.parent)
        copy = place if place.name == name and not place.is_dir() else place / name
        return found.model_copy(update={"report": draft, "cited_copy": copy})

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return not any(each.failed for each in self.sentences)

    def having(self, standing: Standing) -> list[Sourced]:
        return [each for each in self.sentences if each.standing == standing]

    def tally(self) -> Iterator[tuple[Standing, int]]:
        for standing in ("supported", "contradicted", "unfound"):
            yield standing, len(self.having(standing))

    @property
    def summary(self) -> str:
        return ", ".join(f"{count:,} {standing}" for standing, count in self.tally())
