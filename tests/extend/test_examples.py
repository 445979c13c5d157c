import json
import re
from pathlib import Path

import pytest

from quoth.evals.cases import read_cases
from quoth.team.cards import read_card
from tests.support.chat import ScriptedModel, calls, computed
from tests.support.judge import judge
from tests.support.site import PAGES, TOPIC, UNANSWERABLE_TOPIC, Site
from tests.support.team import id_of

BERGEN = {"name": "Bergen", "country": "Norway", "latitude": 60.39299, "longitude": 5.32415}
FORECAST = {
    "current_units": {"time": "iso8601", "temperature_2m": "°C", "wind_speed_10m": "km/h"},
    "current": {"time": "2026-05-04T09:15", "temperature_2m": 9.4, "wind_speed_10m": 21.2},
    "daily": {"time": ["2026-05-04"], "precipitation_probability_max": [85]},
}


@pytest.fixture(autouse=True)
def examples(home):
    home.with_examples()


async def test_the_adviser_looks_up_the_weather_and_decides(home):
    def places(request):
        return json.dumps({"results": [BERGEN]} if request.args["name"] == "Bergen" else {})

    reasons = "The chance of rain in Bergen today is 85% [E1]."
    turns = (
        calls("get_weather", city="Bergen, NO"),
        calls("get_weather", city="Bergen").when("No place is called"),
        calls("decide", reasons=reasons, choice="umbrella").when("9.4 °C"),
    )
    pages = {"/v1/search": places, "/v1/forecast": json.dumps(FORECAST)}
    with Site(pages) as api, ScriptedModel(judge(otherwise="* supported"), *turns) as model:
        assistant = home.assistant(model, OPEN_METEO_URL=api.url, OPEN_METEO_GEOCODING_URL=api.url)
        result = await assistant.run_role("weather-adviser", "I am going out in Bergen.")
    assert "latitude=60.39299" in api.requests[-1]
    assert result.answer == "umbrella: The chance of rain in Bergen today is 85%."
    assert result.evidence[0].passage.source.title == "get_weather: Bergen"


async def test_the_fact_checker_cites_what_settles_a_claim(home):
    found = "The barrage has 16 bulb turbines with a combined capacity of 192 megawatts"

    def decide(request):
        reasons = f"{found} [{id_of(request, '16 bulb')}]."
        return calls("decide", reasons=reasons, choice="does not hold")

    query = "Marrow Bay barrage turbines"
    turns = calls("recall", query=query), calls("search", query=query), computed(decide)
    with Site() as site, ScriptedModel(judge(), *turns) as model:
        claim = "The Marrow Bay barrage has 20 turbines."
        result = await home.assistant(site, model).run_role("fact-checker", claim)
    assert result.answer == f"does not hold: {found}."
    assert result.evidence[0].passage.source.url == f"{site.url}/barrage"


async def test_the_briefing_researches_waits_and_sends(home, person):
    topics = [TOPIC, "How does Orlen cheese ripen?", UNANSWERABLE_TOPIC]
    with Site(PAGES) as site:
        assistant = home.assistant(site)
        waiting = await assistant.flow(home.root / "flows/briefing.yaml", {"topics": topics})
        assert "`review` needs approval" in waiting.message
        searched, owner = len(site.queries), person(True, True)
        result = await assistant.resume(user=owner.user)
        assert len(site.queries) == searched
    (sent,) = (home.root / "plugins/outbox/sent").iterdir()
    assert [each.action for each in owner.asked] == ["review", "send_message"]
    assert len(re.findall(r"Report: .*\.md", sent.read_text(encoding="utf-8"))) == 2
    assert result.run == waiting.run and f"No report on: {UNANSWERABLE_TOPIC}" in result.answer


async def test_the_briefing_turns_to_the_archive_when_search_fails(home):
    with Site({"/search": "<html>"}) as site:
        result = await home.assistant(site).flow(home.root / "flows/briefing.yaml")
    assert list(result.outputs) == ["reports", "archive"]
    assert result.answer.startswith("Nothing was found.") and "Search failed" in result.answer


async def test_every_case_for_the_team_can_be_passed(home):
    path = home.root / "evals/team.json"
    cases = json.loads(path.read_text(encoding="utf-8"))
    statements = [{"text": "So.", "evidence": ["E1"]}]
    needed = {
        "request_research": {"question": "Who?", "query": "who"},
        "write_note": {"statements": statements},
        "extend_note": {"statements": statements},
    }
    for arguments in (case["expect_args"] for case in cases if case["role"] == "checker"):
        arguments["verdicts"] = [f"1 E1.1 {word}" for word in arguments["verdicts"]]
    turns = [
        calls(
            case["expect_tool"],
            **needed.get(case["expect_tool"], {}),
            **case.get("expect_args", {}),
        )
        for case in cases
    ]
    (wording,) = set((home.root / "evals").iterdir()) - {path, path.with_name("weather.json")}
    with ScriptedModel(*turns, *turns) as model:
        card = await home.assistant(model).eval(path, with_descriptions=wording)
    assert len(cases) >= 20 and [score.pass_rate for score in card.setups] == [1, 1]


async def test_the_manuals_samples_have_no_mistakes(home):
    def samples(page, language):
        text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
        return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)

    (card,), (cases,) = samples("roles.md", "markdown"), samples("evals.md", "json")
    assert read_card(home.write("roles/fact-checker.md", card)).tools == ("recall", "search")
    assert read_cases(home.write("cases.json", cases))[0].expect_tool == ("get_weather",)
    briefing, loop = samples("flows.md", "yaml")
    with ScriptedModel() as model:
        for flow in (briefing, loop):
            await home.assistant(model).check_flow(home.write("flow.yaml", flow))


async def test_the_advisers_cases_need_no_weather_service(home):
    turns = (
        calls("get_weather", city="Bergen"),
        calls("decide", reasons="90% rain.", choice="umbrella").when("90%"),
        calls("get_weather", city="Tromsø"),
        calls("decide", reasons="It is cold.", choice="coat").when("-3 °C"),
    )
    with ScriptedModel(*turns) as model:
        assert (await home.assistant(model).eval(home.root / "evals/weather.json")).passed
