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
