"""How closely the live view follows a hand: refits a second in a drag, and an edit's delay.

The drags are made inside the page, one move in each animation frame. After each, the weights on
screen are compared with the engine's for the link in the address bar.
"""

from pathlib import Path
from statistics import median
from urllib.parse import parse_qs, urlsplit

import numpy as np
from playwright.sync_api import Page

import engine
from engine import Experiment
from engine.export import link
from ui.session.presets import OPENING, solution

from . import harness

SECONDS = 3
_CUBIC = Experiment(
    data={"name": "cubic", "size": 50, "noise": 0.25},
    features={"degree": 12},
    model={"hidden": []},
)
CASES = {
    "degree 12, normal equation": _CUBIC.changed(training={"optimizer": "normal_equation"}),
    "cubic, as Solve it sets it": solution(_CUBIC),
    "blobs, as Solve it sets it": solution(Experiment(data={"name": "blobs", "noise": 0.3})),
}


def open_page(page: Page, url: str, experiment: Experiment) -> None:
    page.goto(harness.address(url, experiment=experiment))
    page.wait_for_selector("[data-epoch]")
    page.wait_for_timeout(1500)
    page.add_script_tag(path=Path(__file__).with_suffix(".js"))


def distance_from_engine(page: Page) -> float:
    """The largest difference in θ, as a share of the largest θ."""
    page.wait_for_function("thetaLabPlayback.isSettled && !thetaLabPlayback.draft")
    harness.settle(page)
    experiment = link.unpack(parse_qs(urlsplit(page.evaluate("location.href")).query)["s"][0])[0]
    epoch, shown = page.evaluate(
        "(({ epoch, theta }) => [epoch, [...theta]])(thetaLabPlayback.shown)"
    )
    theta = engine.train(experiment.changed(training={"epochs": epoch})).theta
    return float(np.abs(shown - theta).max() / np.abs(theta).max())


def main() -> None:
    print(f"{'':30}{'dragging':>10}{'refits a second':>17}{'from the engine':>17}")
    with harness.app_server() as server, harness.chromium() as browser:
        page = browser.new_page(viewport=harness.PROJECTOR)
        player = page.get_by_test_id("player")
        for name, experiment in CASES.items():
            open_page(page, server.url, experiment)
            for what in ("l2", "point", "degree"):
                rate = player.evaluate(
                    "(player, how) => hand.refits(player, ...how)", [what, SECONDS]
                )
                print(
                    f"{name:30}{what:>10}{rate:17.1f}{distance_from_engine(page):17.0e}", flush=True
                )
        open_page(page, server.url, OPENING)
        delays = player.evaluate("(player) => hand.edits(player, 30)")
        prompt = sum(frames == 1 for frames, _ in delays)
        print(
            f"An edited weight: painted after {median(ms for _, ms in delays):.0f} ms (median), "
            f"by the next frame {prompt} times of {len(delays)}, "
            f"{distance_from_engine(page):.0e} from the engine"
        )


if __name__ == "__main__":
    main()
