"""Runs as they happen: in many tabs, and behind the proxy that the manual describes."""

import json
import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import press, signed_in
from tests.support.server import until

MANUAL = Path(__file__).parents[2] / "docs/server.md"
NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server { listen 127.0.0.1:%d; %s }
}
"""


@contextmanager
def nginx(server, folder):
    if not (program := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Install nginx to test the app behind it."
        )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    location = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    (folder / "nginx.conf").write_text(
        NGINX % (port, location.replace("http://127.0.0.1:8765", server.url))
    )

    def is_listening():
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            until(lambda: process.poll() is not None or is_listening())
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def waiting_run(server, word):
    return server.post("/flows", file="flows/digest.yaml", inputs={"word": word})["run"]


def test_events_pass_through_nginx_as_they_happen(browser, server, tmp_path):
    with nginx(server, tmp_path) as url, signed_in(browser, server, url) as page:
        run, kinds = waiting_run(server, "by proxy"), []
        page.goto(f"/runs/{run}")
        with server.api.stream("GET", f"{url}/api/runs/{run}/events") as stream:
            assert stream.headers["server"].startswith("nginx")
            for line in (each for each in stream.iter_lines() if each.startswith("data:")):
                kinds.append(json.loads(line.removeprefix("data:"))["kind"])
                if kinds[-1] == "waiting":  # Held back by a buffer, it would wait for ever.
                    press(page, "Allow")

        expect(page.locator(".outcome")).to_contain_text("Sent by proxy")
    assert (kinds[0], kinds[-1]) == ("started", "finished")


def test_more_live_tabs_than_a_browser_has_connections(page, server):
    run, tabs = waiting_run(server, "to all"), [page.context.new_page() for _ in range(6)]
    for tab in tabs:
        with tab.expect_response("**/events*"):
            tab.goto(f"/runs/{run}")

    page.goto(f"/runs/{run}")
    press(page, "Allow")

    for tab in tabs:
        expect(tab.locator(".outcome")).to_contain_text("Sent to all")
