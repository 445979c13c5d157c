"""Quote mode's cells: a value from one of the source's tables, or the source's own words."""

from collections.abc import Sequence

from quoth.checking import warm
from quoth.checking.review.known import Known
from quoth.checking.review.rules import ExactRules
from quoth.document.blocks import sentences_of
from quoth.document.sentence import Ground, Sentence, Verdict
from quoth.handoffs import Cell
from quoth.records.documents import Evidence, Passage
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.models.onnx_model import Notify
from quoth.team.cells.columns import Column
from quoth.team.cells.entries import Entry, entries_in, look_up
from quoth.team.cells.prose import ProseReader
from quoth.team.cells.row import Row, is_named
from quoth.team.quotes import plan_from_topic, reply
from quoth.text.markup import one_line
from quoth.text.sentences import Bounds

_ID = "E1"
_PASSAGES = 12


def quoted_cells(row: Row, columns: Sequence[str], notify: Notify) -> list[Cell]:
    """`notify` hears of a model's first download."""
    asked, entries = [Column(text, row.subject) for text in columns], entries_in(row)
    if any(column.is_english for column in asked):
        warm("en", notify)
    return [_cell(row, entries, column) for column in asked]


def _cell(row: Row, entries: Sequence[Entry], column: Column) -> Cell:
    if not column.is_question and (entry := look_up(entries, column)):
        return _from_table(entry)
    if not column.is_question and (said := ProseReader(row, column).answer()):
        return _quote(said.text, said.passage, said.sentence)
    return _answered(row, column.text) if column.is_question or not column.is_english else Cell()


def _from_table(entry: Entry) -> Cell:
    """Code adds the unit that stands above the value, so the exact rules check it like a claim."""
    value, passage, line = entry.cell, entry.passage, (entry.line.start, entry.line.end)
    cell = _quote(value.written, passage, line)
    if value.meant == value.written or not cell.sentence:
        return cell
    if ExactRules(value.meant, Known(Ledger(cell.evidence), ""), [_ID]).fault():
        return Cell()
    heads = " and ".join(f"“{one_line(it)}”" for it in (value.row, value.column) if it)
    fields = {"kind": "claim", "text": value.meant, "reason": f"It stands under {heads}."}
    return cell.model_copy(update={"sentence": cell.sentence.changed(**fields)})


def _answered(row: Row, question: str) -> Cell:
    """A question of any other form is answered as `ask` would, from the row's own passages."""
    own = (it for it in row.best(question) if row.owns(it) or is_named(row.label, it.text))
    ledger = Ledger()
    share = [ledger.add(passage) for passage in list(own)[:_PASSAGES]]
    plan = plan_from_topic(question, "en")
    made = reply(question, plan, [share] * len(plan.questions))
    for sentence in sentences_of(made.summary):
        if sentence.kind == "quote" and (cited := Known(ledger, "").evidence(sentence.evidence)):
            return Cell() if cited[0].passage.table else _quote(sentence.text, cited[0].passage)
    return Cell()


def _quote(text: str, passage: Passage, within: Bounds | None = None) -> Cell:
    sentence = Sentence(
        text=one_line(text),
        evidence=(_ID,),
        kind="quote",
        verdict=Verdict.SUPPORTED,
        reason="These are the source's own words.",
        grounds=(Ground(_ID, *within),) if within else (),
    )
    return Cell(sentence=sentence, evidence=(Evidence(id=_ID, passage=passage),))
