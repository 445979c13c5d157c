"""Usage: python -m benchmarks.duel.planted FOLDER

Has the relay's model judge a draft in which errors were planted, and counts those that fail.
FOLDER holds the report's record as report.json, the altered draft.md, and errors.json: a list of
{"kind": ..., "words": ...}, where `words` occur only in the sentence or cell with the error.
"""

import asyncio
import json
import sys
import tempfile
import threading
from pathlib import Path

from benchmarks.duel.relay import PATIENCE_SECONDS, Relay
from quoth.agent.budget import Budget
from quoth.agent.models import Models
from quoth.checking.review.checked import Checked
from quoth.checking.review.exam import require_judge
from quoth.checking.review.known import Known
from quoth.checking.review.reviewer import Reviewer
from quoth.document.reader.drafts import parse_draft
from quoth.events import ignore
from quoth.publish.record import load_record
from quoth.records.steps import MemoryJournal
from quoth.retrieval.ledger import Ledger
from quoth.settings.chat import ChatSettings
from quoth.team.cards import Cards
from quoth.team.roles import Team
from quoth.workspace import Workspace


async def judged(folder: Path, port: int) -> list[Checked]:
    report = load_record(folder / "report.json")
    request = f"Today: {report.created.date()}\n{report.topic}"
    known = Known(Ledger(report.evidence), request, report.calculations)
    chat = ChatSettings(
        base_url=f"http://127.0.0.1:{port}/v1",
        model="relay",
        context_tokens=128_000,
        timeout=PATIENCE_SECONDS,
        concurrency=16,
    )
    budget = Budget(max_seconds=PATIENCE_SECONDS)
    with tempfile.TemporaryDirectory() as home:
        team = Team(Cards(Workspace(Path(home))), Models(chat), budget, MemoryJournal(), ignore)
        await require_judge(team)
        draft = parse_draft((folder / "draft.md").read_text("utf-8"))
        cases = await Reviewer(team, known, "planted").cases(draft)
        await team.models.aclose()
    return cases


def main(folder: Path) -> None:
    (folder / "calls").mkdir(exist_ok=True)
    relay = Relay(0, folder / "calls", replaying=False)
    threading.Thread(target=relay.serve_forever, daemon=True).start()
    cases = asyncio.run(judged(folder, relay.server_address[1]))
    for error in json.loads((folder / "errors.json").read_bytes()):
        own = [case for case in cases if error["words"] in case.claim.sentence.text]
        outcome = {"sentences": len(own), "caught": any(not case.passed for case in own)}
        print(json.dumps(error | outcome, ensure_ascii=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
