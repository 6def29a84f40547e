"""Starting the app in each of the ways that the README gives."""

import os
import shutil
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks import harness


def test_the_command_serves_a_cold_deep_link_on_loopback_only(visit, installed, tmp_path):
    command = [sys.executable, "-m", "ui.launcher"]
    if installed:
        command = [str(Path(installed).with_name("thetalab"))]
    port = harness.free_port()
    flags = ["--server.port", str(port), "--server.headless", "true"]
    with harness.serving([*command, *flags], port, tmp_path if installed else harness.ROOT) as app:
        sockets = psutil.Process(app.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        page = visit(url=f"{app.url}/learning-curves")
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(page.get_by_test_id("stSidebarNav")).to_have_count(0)
        page.get_by_role("link", name="Playground").click()
        expect(page.get_by_test_id("player")).to_have_attribute("data-epoch", "0")


def test_plotly_starts_after_a_run_and_is_not_fetched_again(visit):
    page = visit()
    started = page.locator("style[id='plotly.js-style-global']")
    expect(started).to_have_count(0)
    page.locator("#play").click()
    expect(page.get_by_test_id("player")).not_to_have_attribute("data-epoch", "0")
    page.locator("#play").click()
    expect(started).to_have_count(1)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.get_by_role("link", name="Learning curves").click()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    assert not [url for url in fetched if "Plotly" in url]


def test_settings_come_back_after_a_server_restart(visit):
    port = harness.free_port()
    with harness.app_server(port=port) as app:
        page = visit(url=app.url)
        harness.select(page, "Activation", "ReLU")
        harness.settle(page)
        address = page.url
        page.goto("about:blank")
    with harness.app_server(port=port):
        page.goto(address)
        expect(page.get_by_role("combobox", name="Activation")).to_have_value("ReLU")


@pytest.mark.skipif(
    not os.environ.get("CI") and not shutil.which("nginx", path="/usr/sbin"),
    reason="nginx is not installed",
)
def test_behind_nginx_each_student_stays_on_one_copy(visit):
    with harness.hall(copies=2) as app:
        for _ in range(3):
            # An upload travels apart from the session, so it fails on any other copy.
            page = visit(url=f"{app.url}/data")
            rows = "".join(f"{i},{i * i % 7},{'ab'[i % 2]}\n" for i in range(30))
            file = {
                "name": "hall.csv",
                "mimeType": "text/csv",
                "buffer": f"u,v,kind\n{rows}".encode(),
            }
            page.locator("input[type=file]").first.set_input_files(file)
            expect(page.get_by_role("combobox", name="Target")).to_have_value("kind")
