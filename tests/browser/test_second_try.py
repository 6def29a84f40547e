"""The rule for a second try, put to real failures in a real browser."""

import subprocess
import sys
from collections import Counter

from benchmarks import harness

# Each case goes wrong on its first try alone, so a second try would hide it.
CASES = """
import pytest
from playwright.sync_api import expect

from benchmarks import harness

tried = set()


@pytest.fixture(scope="session")
def server():
    return None


@pytest.fixture
def page(visit, request, monkeypatch):
    with open("tries.txt", "a") as tries:
        print(request.node.name, file=tries)
    if request.node.name in tried:
        pytest.skip("this is the second try")
    tried.add(request.node.name)
    with monkeypatch.context() as patch:
        patch.setattr(harness, "settle", lambda page: None)
        page = visit(url="data:text/html,<p>1</p>")
    page.set_default_timeout(100)
    return page


def test_slow_click(page):
    page.get_by_role("button").click()


def test_slow_page(page, monkeypatch):
    wait = page.wait_for_function
    monkeypatch.setattr(page, "wait_for_function", lambda code, timeout: wait(code))
    harness.settle(page)


def test_wrong_assert(page):
    assert page.evaluate("1") == 2


def test_wrong_expect(page):
    expect(page.locator("p")).to_have_text("2", timeout=100)


def test_wrong_awaited_value(page):
    page.wait_for_function("1 === 2")


def test_wrong_address(page):
    page.wait_for_url("**/elsewhere")


def test_script_error(page):
    with page.expect_event("pageerror", timeout=30_000):
        page.evaluate("setTimeout(() => missing())")


def test_script_error_and_then_slow_click(page):
    test_script_error(page)
    test_slow_click(page)
"""


def test_only_a_time_out_gets_a_second_try(browser, tmp_path):
    (tmp_path / "test_cases.py").write_text(CASES)
    (tmp_path / "pytest.ini").write_text(f'[pytest]\npythonpath = "{harness.ROOT.as_posix()}"\n')
    command = [sys.executable, "-m", "pytest", "-p", "tests.browser.conftest", "-q", "--tb=line"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert Counter((tmp_path / "tries.txt").read_text().split()) == {
        "test_slow_click": 2,
        "test_slow_page": 2,
        "test_wrong_assert": 1,
        "test_wrong_expect": 1,
        "test_wrong_awaited_value": 1,
        "test_wrong_address": 1,
        "test_script_error": 1,
        "test_script_error_and_then_slow_click": 1,
    }, report
    assert "5 failed, 1 passed, 2 skipped, 2 errors, 2 rerun" in report
