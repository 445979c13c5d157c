"""Setting each role to work on a case, by the code that a real run uses."""

from dataclasses import dataclass

from quoth.checking.review.judge import Judge
from quoth.checking.review.known import Known
from quoth.document.blocks import Paragraph
from quoth.document.sentence import Sentence
from quoth.evals.cases import Case
from quoth.extensions.role import kit_for, task_for
from quoth.handoffs import Assignment, Brief, Plan, Question
from quoth.records.documents import Passage, Snapshot
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.passages import cut
from quoth.sources.extract.document import Piece, compose, tidy
from quoth.team.context import RunContext
from quoth.team.editor import Editor
from quoth.team.editor.material import Material
from quoth.team.editor.planning import make_plan
from quoth.team.editor.tools import Help
from quoth.team.guidance import Guidance
from quoth.team.note_taker import NoteTaker
from quoth.team.reading import FetchedPages
from quoth.team.researcher import research
from quoth.team.roles import Team
from quoth.text.language import language_of


@dataclass(frozen=True)
class _Given:
    """A web on which every search finds the case's evidence."""

    snapshots: tuple[Snapshot, ...]
    catalogs = ("web",)

    async def search(self, query: str, pages: int, catalog: str = "web") -> FetchedPages:
        return FetchedPages(snapshots=self.snapshots)

    async def read(self, url: str) -> FetchedPages:
        return FetchedPages(
            snapshots=tuple(each for each in self.snapshots if each.source.url == url)
        )


async def stage(case: Case, role: str, team: Team, context: RunContext) -> None:
    given = _Given(tuple(_page(n, text) for n, text in enumerate(case.evidence or (), start=1)))
    ledger = Ledger()
    share = [ledger.add(passage) for page in given.snapshots for passage in cut(page)]
    brief, today = Brief(topic=case.input[:1000]), context.run.created.date()
    question = Question(heading="Answer", question=brief.topic, queries=(brief.topic,))
    plan = Plan(title=brief.topic, language=language_of(brief.topic), questions=(question,))
    material = Material(brief, plan, [share], today, Guidance())
    match role:
        case "researcher":
            assignment = Assignment(id="q1", topic=brief.topic, question=question, scope="web")
            if case.evidence is not None:
                await research(assignment, given, team)
            else:
                async with context.open_web(
                    Guidance().web_view(context.reuse_after(fresh=False))
                ) as web:
                    await research(assignment, web, team)
        case "editor" if case.task == "plan":
            await make_plan(brief, plan.language, today, "", team, None)
        case "editor":
            editor = Editor(material, Help(context.library.snapshots, _no_more), team)
            await (editor.answer() if case.task == "answer" else editor.add_section())
        case "note-taker":
            await NoteTaker(material, context.library.notes, team).take_notes()
        case "checker":
            ids = tuple(item.id for item in share)
            claim = Paragraph((Sentence(text=case.input, evidence=ids),))
            await Judge(team, Known(ledger, ""), "claim").judge((claim,))
        case _:
            card = team.cards[role]
            tools = await kit_for(context, card, None if case.evidence is None else given.search)
            await team.work(task_for(card, tools, case.input, "task"))


def _page(number: int, text: str) -> Snapshot:
    document = compose([Piece("paragraph", tidy(text) or "-")])
    return document.snapshot(f"https://example.org/{number}", f"Source {number}", {})


async def _no_more(assignment: str, request: object, *, private: bool) -> list[Passage]:
    return []
