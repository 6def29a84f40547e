import numpy as np
from playwright.sync_api import expect
from sklearn import metrics

from benchmarks import harness
from engine import Experiment, train

RARE = Experiment(
    data={"name": "rare", "size": 3000, "noise": 0.2},
    model={"hidden": []},
    training={"optimizer": "lbfgs", "epochs": 60},
)


def test_the_slider_moves_every_panel_and_sets_the_threshold(visit):
    page = visit("mistakes", RARE)
    page.get_by_role("radio", name="Threshold").click()
    view = page.get_by_test_id("threshold")
    expect(view.locator("output")).to_have_text("0.5")
    harness.settle(page)

    def pictures():
        return view.locator(".picture").evaluate_all(
            "all => all.map(one => [...one.children].map(canvas => canvas.toDataURL()).join())"
        )

    before = pictures()
    view.get_by_role("slider").fill("11")
    threshold = float(view.locator("output").inner_text())
    assert threshold < 0.05
    assert np.not_equal(before, pictures()).tolist() == [True] * 3

    run = train(RARE)
    X, y = run.dataset.X[run.split.validation], run.dataset.y[run.split.validation]
    pair = y, run.predict_proba(X)[:, 1] >= threshold
    cells = metrics.confusion_matrix(*pair, labels=[1, 0]).ravel()
    expect(view.locator("td b")).to_have_text(list(map(str, cells)))
    expect(view.locator("[data-figure=recall]")).to_have_text(f"{metrics.recall_score(*pair):.1%}")

    expect(page.get_by_role("button", name="Back to 0.5")).to_be_enabled()
    page.get_by_role("radio", name="Worst rows").click()
    expect(page.get_by_text(f"gets {cells[1] + cells[2]} of {len(y)}")).to_be_visible()
