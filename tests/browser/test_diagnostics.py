import pandas as pd
from playwright.sync_api import expect

from benchmarks import harness
from engine import Experiment
from ui.diagnostics.examples import EXAMPLES

UNDERFIT = EXAMPLES["regression"]["underfit"]


def button(page, name):
    return page.get_by_role("button", name=name).filter(visible=True).first


def test_diagnose_apply_undo_and_download(visit):
    page = visit("diagnose", UNDERFIT)
    expect(page.get_by_role("heading", name="High bias")).to_be_in_viewport()
    expect(button(page, "Apply: ")).to_be_in_viewport(ratio=1)
    button(page, "Apply: ").click()
    expect(page.get_by_role("heading", name="Good fit")).to_be_visible()
    harness.settle(page)
    button(page, "Undo").click()
    expect(page.get_by_role("heading", name="High bias")).to_be_visible()
    harness.settle(page)
    with page.expect_download() as download:
        button(page, "Download CSV").click()
    table = pd.read_csv(download.value.path(), index_col="Quantity")
    assert table.Value["Baseline"] == UNDERFIT.data.noise**2 / 2


def test_a_sweep_gives_way_when_a_setting_changes(visit):
    page = visit("diagnose", Experiment(training={"epochs": 100_000}))
    button(page, "Start").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    button(page, "Underfit").click()
    expect(page.get_by_role("heading", name="High bias")).to_be_visible(timeout=15_000)


def test_looks_at_the_test_set_outlast_a_reload_and_add_up_across_tabs(visit, server):
    url = harness.address(server, "bias-variance", UNDERFIT) + "&bias_tab=selection"
    first = visit(url=url)
    expect(first.get_by_text("It is still sealed")).to_be_visible()
    second = first.context.new_page()
    second.goto(url)
    harness.settle(second)
    button(first, "Unseal the test set").click()
    expect(second.get_by_text("Looks at this test set: 1.")).to_be_visible()
    button(second, "Unseal the test set").click()
    expect(first.get_by_text("Looks at this test set: 2.")).to_be_visible()
    first.reload()
    expect(first.get_by_text("Looks at this test set: 2.")).to_be_visible()
