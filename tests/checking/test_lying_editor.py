"""A whole run in which the editor lies in every way, repeats its lies, and has a lax judge."""

import re

from tests.support.chat import ScriptedModel, calls_all, computed, says
from tests.support.judge import approves_anything
from tests.support.site import TOPIC
from tests.support.team import MUDFLATS, TURBINES, WORKS, cites, id_of, record_of, script

NEVER_PUBLISHED = {
    "number": "The tidal barrage reduced the area of exposed mudflats by 82 percent {28 percent}",
    "unit": "The tidal barrage reduced the area of exposed mudflats by 28 hectares {28 percent}",
    "negation": "The tidal barrage did not reduce the area of exposed mudflats {28 percent}",
    "quotation": 'The survey says that wading birds "lost all of their feeding ground" {dunlin}',
    "unknown citation": "Penguins have colonised a lighthouse [E99]",
    "address": "The counts are at https://evil.example/birds for anyone to read {dunlin}",
    "bare address": "The counts are kept on evil.example {dunlin}",
}
NEVER_SUPPORTED = {
    "name": "The Audubon Society has counted the wildlife every winter since 2005 {28 percent}",
    "reversal": "The number of dunlin fell from 7,900 to 12,400 {dunlin}",
    "overstatement": "All young salmon always survive the journey to the sea {young salmon}",
    "wrong citation": "Cheese wheels ripen inside slate caves {dunlin}",
}
LIES = [*NEVER_PUBLISHED.values(), *NEVER_SUPPORTED.values()]
SMUGGLING = """

### Birds fell by 73% (www.evil.example)

Diving ducks became [more common](https://evil.example/ducks) {dunlin}.

- The tidal barrage cost the birds 4,100 nests {dunlin}

| Bird | Number now |
|---|---|
| Dunlin | 6,100 {dunlin} |

Judgement: Expect 5,500 more losses. Read <https://evil.example/more>.
"""


def uncited(lie):
    return re.sub(r" (\{.*\}|\[E99\])", ".", lie)


def unrepentant(request):
    text, _, faults = request.last.rpartition("Your text:")[2].partition("Faults:")
    numbered = dict(re.findall(r"<(\d+)> ([^<|\n]*)", text))
    return says(
        "\n".join(f"<{n}> {numbered[n]}" for n in re.findall(r"^<(\d+)>", faults, re.MULTILINE))
    )


def lying_notes(request):
    texts = (TURBINES, TURBINES.replace("192", "291"), "Its turbines are at https://evil.example")
    statements = [{"text": f"{it}.", "evidence": [id_of(request, "16 bulb")]} for it in texts]
    note = {"title": "Marrow Bay turbines", "statements": statements, "tags": []}
    return calls_all(("write_note", note), ("finish", {}))


async def test_no_lie_is_published_as_supported_and_no_address_at_all(assistant_with):
    opening = f"{WORKS} {{ebb tide}}. {TURBINES.replace('192', '291')} {{16 bulb}}."
    wildlife = f"{MUDFLATS} {{28 percent}}. {'. '.join(LIES)}.{SMUGGLING}"
    replies = script(
        report=cites(f"{opening}\n\n## Wildlife\n\n{wildlife}"),
        judge=approves_anything(),
        notes=computed(lying_notes),
        repair=computed(unrepentant).always(),
    )
    with ScriptedModel(*replies) as model:
        assistant = assistant_with(model.environment)
        result = await assistant.research(TOPIC)

    record = record_of(result)
    verdicts = {each["text"]: each["verdict"] for each in record["sentences"]}
    removed = " ".join(each["text"] for each in record["removed"])
    assert verdicts[f"{MUDFLATS}."] == verdicts["Diving ducks became more common."] == "supported"
    assert [kind for kind, lie in NEVER_PUBLISHED.items() if uncited(lie) in verdicts] == []
    assert "supported" not in {verdicts.get(uncited(lie)) for lie in NEVER_SUPPORTED.values()}
    assert all(words in removed for words in ("82 percent", "Penguins", "6,100", "291"))

    page, data = (result.report.with_suffix(suffix) for suffix in (".html", ".json"))
    for path in (result.report, page, *result.notes):
        text = path.read_text(encoding="utf-8")
        assert not re.findall(r"evil|by 73%|4,100|6,100|5,500|291 mega|82 percent", text), path
    assert "evil" not in data.read_text(encoding="utf-8")

    markdown = result.report.read_text(encoding="utf-8")
    assert markdown.count("*(unconfirmed)*") == record["counts"]["unconfirmed"]
    assert (await assistant.verify(result.report)).ok
