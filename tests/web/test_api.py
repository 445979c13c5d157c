import json
from pathlib import Path

import pytest

from tests.support.site import TOPIC, UNANSWERABLE_TOPIC
from tests.tables.conftest import LEASE, PETS

JSON = {"Content-Type": "application/json"}


def events(server, run, **headers):
    text = server.api.get(f"/api/runs/{run['run']}/events", headers=headers).text
    messages = [
        dict(line.split(": ", 1) for line in m.split("\n")) for m in text.split("\n\n") if m
    ]
    return [(each["id"], json.loads(each["data"])) for each in messages if "id" in each]


def test_research_gives_a_report_notes_and_a_trace(server, researched):
    name = researched["report_name"]

    assert Path(researched["report"]).is_file() and researched["notes"]
    assert name in [cover["name"] for cover in server.get("/reports")]
    assert {each["verdict"] for each in server.get(f"/reports/{name}")["sentences"]} == {
        "supported"
    }
    roles = {step["role"] for step in server.get(f"/runs/{researched['run']}/trace")}
    assert roles >= {"researcher", "editor", "note-taker"}
    assert "dunlin" in server.get("/recall", q="dunlin")[0]["text"]
    assert server.post(f"/reports/{name}/verify")["ok"]


def test_the_event_stream_can_be_rejoined(server, researched):
    told = events(server, researched)

    assert [told[0][1]["kind"], told[-1][1]["kind"]] == ["started", "finished"]
    assert events(server, researched, **{"Last-Event-ID": told[2][0]}) == told[3:]
    assert events(server, researched, **{"Last-Event-ID": "earlier-2"}) == told


def test_an_export_is_a_download_and_leaves_no_file_behind(server, researched):
    reply = server.api.get(f"/api/reports/{researched['report_name']}/export?format=docx")

    assert reply.content.startswith(b"PK")
    assert reply.headers["content-disposition"].startswith("attachment")
    assert not list(server.home.glob("reports/*.docx"))


def test_ask_answers_from_the_archive_or_says_that_it_cannot(server, researched):
    known = server.post("/ask", question="How many turbines does the Marrow Bay barrage have?")
    unknown = server.post("/ask", question=UNANSWERABLE_TOPIC)

    assert "16 bulb turbines" in known["answer"] and known["evidence"]
    assert unknown["status"] == "no_evidence"


def test_a_cancelled_run_can_be_resumed(server):
    run = server.when(server.post("/runs", topic=TOPIC, review=True, depth="quick"), "waiting")
    path = f"/runs/{run['run']}"
    empty = {"allow": True, "questions": [" "]}
    refused = server.api.post(f"/api{path}/prompts/{run['prompts'][0]['id']}", json=empty)
    assert (refused.status_code, server.get(path)["status"]) == (400, "waiting")

    stopped = server.post(f"{path}/cancel")
    assert stopped["status"] == "failed" and stopped["message"].startswith("Cancelled")

    again = server.when(server.post(f"{path}/resume"), "waiting")
    server.post(f"{path}/prompts/{again['prompts'][0]['id']}", allow=True)
    assert server.when(run)["status"] == "complete"
    assert server.api.post(f"/api{path}/resume").status_code == 409


@pytest.mark.parametrize("allow", [True, False])
def test_a_tool_with_side_effects_runs_only_if_it_is_allowed(server, tmp_path, allow):
    mark = tmp_path / "mark"
    started = server.post("/flows", file="flows/mark.yaml", inputs={"path": str(mark)})
    [prompt] = server.when(started, "waiting")["prompts"]
    assert prompt["permission"]["action"] == "leave_mark" and not mark.exists()

    server.post(f"/runs/{started['run']}/prompts/{prompt['id']}", allow=allow)

    assert (server.when(started)["status"] == "complete") == mark.exists() == allow


def test_of_two_edits_that_collide_neither_is_lost(server):
    note = server.post("/notes", title="Tide tables", text="Spring tides. #sea")
    path, edit = f"/api/notes/{note['id']}", {"title": "Tide tables", "base_revision": 1}

    first = server.api.put(path, json={**edit, "text": "Neap tides."})
    second = server.api.put(path, json={**edit, "text": "King tides."})

    assert (first.status_code, second.status_code) == (200, 409)
    assert "Neap" in server.api.get(path).json()["text"]
    assert "King" in server.post(f"/notes/{note['id']}/restore", revision=3)["text"]


def test_an_upload_is_found_never_overwrites_and_can_be_forgotten(server):
    def upload(text):
        files = {"files": ("../Ferry Times.TXT", text.encode("utf-16"))}
        return server.api.post("/api/documents", files=files).raise_for_status().json()

    text = "The Quillhaven ferry leaves the north pier at seven every morning, all year round."
    for each in (text, text, "The harbour office sells tickets for the evening boat on weekdays."):
        assert len(upload(each)["sources"]) == 1
    names = {each["name"] for each in server.get("/documents")}
    assert names >= {"ferry-times.txt", "ferry-times-2.txt"} and "ferry-times-3.txt" not in names
    assert server.get("/recall", q="Quillhaven")[0]["text"] == text

    server.api.delete("/api/documents/ferry-times.txt").raise_for_status()
    assert text not in [hit["text"] for hit in server.get("/recall", q="Quillhaven")]
    assert not (server.home / "uploads/ferry-times.txt").exists()


def test_a_table_is_made_and_added_to(server):
    (lease := server.home / "lease.md").write_text(LEASE.format(place="Elm", deposit=9, more=PETS))
    asked = {"subject": "Leases", "columns": ["Deposit"], "sources": [lease.name]}
    first = server.when(server.post("/tables", **asked))
    more = server.when(server.post(f"/tables/{first['report_name']}", columns=["Pets"]))
    assert more["report"] == first["report"] and more["table"]["columns"] == ["Deposit", "Pets"]
    assert more["table"]["rows"][0]["cells"][0]["text"] == "9 pounds"
    assert server.api.post("/api/tables", json=asked | {"sources": ["../x"]}).status_code == 400


def test_an_unreadable_upload_is_explained_and_not_kept(server):
    added = server.api.post("/api/documents", files={"files": ("torn.pdf", b"%PDF-1.7")}).json()

    assert "damaged" in added["skipped"][0]["reason"]
    assert not (server.home / "uploads/torn.pdf").exists()


def test_a_misspelt_option_is_refused_by_name(server):
    reply = server.api.post("/api/runs", json={"topic": TOPIC, "source": ["uploads"]})

    assert reply.status_code == 422 and "source" in reply.json()["detail"]
    assert "Content-Type" in server.api.post("/api/runs", data={"topic": TOPIC}).json()["detail"]
    assert "not JSON" in server.api.post("/api/runs", content="{", headers=JSON).json()["detail"]


def test_a_title_with_a_slash_names_its_note_and_a_blank_tag_is_no_filter(server):
    note = server.post("/notes", title="TCP/IP", text="Packets.")

    assert server.get("/notes/TCP%2FIP")["id"] == note["id"]
    assert len(server.get("/notes/TCP%2FIP/history")) == 1
    assert server.get("/notes", tag="") == server.get("/notes")
