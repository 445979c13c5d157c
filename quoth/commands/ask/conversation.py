"""What a question is read with: its report, and the turns before it."""

from dataclasses import dataclass
from typing import Self

from quoth.commands.ask.threads import report_of, thread_of
from quoth.commands.update.forgotten import without_forgotten
from quoth.document.markdown import as_text
from quoth.document.report import Report
from quoth.handoffs import Enquiry, Run
from quoth.library import Library
from quoth.publish.versions import edits_in
from quoth.records.documents import Evidence

_TURNS_READ = 6
_REPORT_CHARACTERS = 8000
_TURN_CHARACTERS = 1000


@dataclass(frozen=True)
class Conversation:
    enquiry: Enquiry
    turns: tuple[Run, ...]
    report: Report | None
    """Without what the user has since cut, reworded or forgotten."""

    @classmethod
    def before(cls, run: Run, library: Library) -> Self:
        enquiry, report = Enquiry.model_validate(run.input), None
        if found := report_of(library, enquiry):
            path, report = found
            report = without_forgotten(report, library.snapshots)
            if path.exists():
                edits = edits_in(path)
                report = report.revised(lambda it: [it] * edits.has_left(it.text))
        turns = thread_of(library, run, _TURNS_READ + 1)[:-1]
        # The run that wrote the report is no turn, but one that found nothing has a subject.
        return cls(enquiry, tuple(it for it in turns if it.kind == "ask" or not report), report)

    @property
    def question(self) -> str:
        return self.enquiry.question

    @property
    def has_begun(self) -> bool:
        return bool(self.turns or self.report)

    @property
    def asked(self) -> list[str]:
        """All that the user has said, ending with the question."""
        topic = [self.report.topic] if self.report else []
        return [*topic, *(turn.topic for turn in self.turns), self.question]

    @property
    def cited(self) -> list[Evidence]:
        """What the latest answers rest on, and then the report."""
        answered = [item for turn in reversed(self.turns) for item in turn.result.evidence]
        return [*answered, *(self.report.cited if self.report else ())]

    @property
    def evidence(self) -> list[Evidence]:
        return [*self.cited, *(self.report.evidence if self.report else ())]

    @property
    def is_private(self) -> bool:
        """Whether it has met anything that must not shape a web query."""
        if self.enquiry.about and not (self.report and self.report.is_public):
            return True
        # Research that left no report may have been on named sources alone.
        has_own = any(turn.result.from_notes or turn.kind != "ask" for turn in self.turns)
        return has_own or any(item.passage.source.private for item in self.cited)

    def shown(self, room: int) -> str:
        """Return it as a model sees it, in about `room` characters."""
        said = [
            f"Q: {turn.topic[:_TURN_CHARACTERS]}\n"
            f"A: {turn.result.answer[:_TURN_CHARACTERS] or 'Not found.'}"
            for turn in self.turns
        ]
        turns = "\n".join(said)[-room // 2 :]
        parts = [f"The conversation so far, which is no evidence:\n{turns}"] if turns else []
        if self.report:
            body = as_text(self.report.body)[: min(_REPORT_CHARACTERS, room - len(turns))]
            about = f"The reader's report, which is no evidence, on: {self.report.topic[:500]}"
            parts.insert(0, f"{about}\n{body}")
        return "\n\n".join(parts)
