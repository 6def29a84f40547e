"""The live view in a real browser: the cost of a frame, Pause, and a mid-run change of α.

Everything is measured from outside the app, so `--beside` can put any checkout to the same test.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page

from engine import Experiment, limits
from ui.session.presets import OPENING
from ui.settings.stops import SLIDERS

from . import harness

CASES = {
    "opening": Experiment(data=OPENING.data, model={"hidden": OPENING.model.hidden}),
    "digits": Experiment(data={"name": "digits"}),
    "largest": Experiment(
        model={"hidden": [limits.MAX_UNITS] * limits.MAX_HIDDEN_LAYERS},
        training={"learning_rate": 0.003},
    ),
}
SECONDS = 6
_ENCODE = """import json, sys
from engine import Experiment
from ui.sharing.link import encode
for settings in json.load(sys.stdin): print(encode(Experiment(**settings)))"""

Figures = dict[str, float]


def tokens(checkout: Path, experiments: list[Experiment]) -> list[str]:
    """Each checkout writes its own links, since an old one cannot read a newer format."""
    long_runs = [one.changed(training={"epochs": 10_000}) for one in experiments]
    settings = json.dumps([one.model_dump(mode="json", exclude_defaults=True) for one in long_runs])
    command = [sys.executable, "-c", _ENCODE]
    return subprocess.check_output(command, input=settings, cwd=checkout, text=True).split()


def painting(page: Page) -> Figures:
    """Times are processor time, as Chromium counts it. The page's process includes its workers."""
    devtools, player = page.context.new_cdp_session(page), page.get_by_test_id("player")
    devtools.send("Performance.enable")

    def clocks() -> dict[str, Any]:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return {metric["name"]: metric["value"] for metric in metrics}

    before = clocks()
    seen = player.evaluate("(player, seconds) => probe.painting(player, seconds)", SECONDS)
    after = clocks()

    def ms_a_frame(clock: str) -> float:
        return 1000 * (after[clock] - before[clock]) / max(seen["painted"], 1)

    return {
        "main thread, ms a frame": ms_a_frame("ThreadTime"),
        "all threads, ms a frame": ms_a_frame("ProcessTime"),
        "frames a second": seen["frames"],
        "epochs a second": seen["epochs"],
        "epochs painted, %": 100 * seen["frames"] / seen["epochs"] if seen["epochs"] else 0,
        "longest stall, ms": seen["longest"],
        "blank frames of 30": player.evaluate("(player) => probe.blanks(player, 30)"),
    }


def response_ms(page: Page, click: Callable[[], None], condition: str) -> float:
    page.get_by_test_id("player").evaluate(f"(player) => probe.afterClick(() => {condition})")
    click()
    return page.evaluate("probe.waited")


def click_for(page: Page, alpha: str) -> Callable[[], None]:
    """On the slider's track, or in an older checkout on an option of its list."""
    slider, stops = page.locator("#learning_rate"), SLIDERS["learning_rate"]
    if slider.count() and (box := slider.bounding_box()):
        share = stops.index(float(alpha)) / (len(stops) - 1)
        return lambda: slider.click(position={"x": 8 + share * (box["width"] - 16), "y": 10})
    page.get_by_role("combobox", name="Learning rate").click()
    return page.get_by_role("option", name=alpha, exact=True).click


def responses(page: Page) -> Figures:
    button, pauses, changes = page.locator("#play"), [], []
    for alpha in ("0.01", "0.001") * 15:
        is_shown = f"player.dataset.learningRate === '{alpha}'"
        changes.append(response_ms(page, click_for(page, alpha), is_shown))
        page.wait_for_timeout(400)
        pauses.append(response_ms(page, button.click, "!player.classList.contains('playing')"))
        button.click()
    return {
        "Pause, ms": median(pauses),
        "α on screen, ms": median(changes),
        "α on screen at worst, ms": max(changes),
    }


def measure(browser: Browser, url: str) -> Figures:
    with browser.new_page(viewport=harness.PROJECTOR) as page:
        page.goto(url)
        harness.settle(page)
        page.wait_for_timeout(1500)
        page.add_script_tag(path=Path(__file__).with_suffix(".js"))
        page.locator("#play").click()
        return painting(page) | responses(page)


def report(case: str, here: Figures, beside: Figures | None = None) -> None:
    print(f"{case:<28}{'here':>8}" + (f"{'beside':>8}{'ratio':>8}" if beside else ""))
    for name, value in here.items():
        line = f"  {name:<26}{value:8.1f}"
        if beside:
            line += f"{beside[name]:8.1f}" + (
                f"{value / beside[name]:8.2f}" if beside[name] else ""
            )
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="PATH", help="another checkout to measure")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    options = parser.parse_args()
    experiments = [CASES[case] for case in options.cases]
    with ExitStack() as stack:
        addresses = []
        for checkout in filter(None, [harness.ROOT, options.beside]):
            url = harness.address(stack.enter_context(harness.app_server(cwd=checkout)).url)
            addresses.append([f"{url}&s={token}" for token in tokens(checkout, experiments)])
        browser = stack.enter_context(harness.chromium())
        for case, *urls in zip(options.cases, *addresses, strict=True):
            report(case, *(measure(browser, url) for url in urls))


if __name__ == "__main__":
    main()
