"""Seconds until each diagnostic page has painted a chart, and until it has finished.

A new visitor comes from the playground, at default settings but for the training seed, which is
new each time so that no result is cached. One watches a run first and looks at it for a moment,
which is when the playground starts Plotly. Another leaves the instant the playground has loaded.

    python -m benchmarks.first_chart
"""

import time
from itertools import count, product
from statistics import median

from playwright.sync_api import Browser

from thetalab.words import catalogue
from ui.session.presets import OPENING

from . import harness

PAGES = ("learning_curves", "bias_variance", "diagnose")
VISITS = 5


def visit(browser: Browser, url: str, name: str, seed: int, watch: bool) -> tuple[float, float]:
    with browser.new_context(viewport=harness.PROJECTOR) as context:
        page = context.new_page()
        page.goto(harness.address(url, experiment=OPENING.changed(training={"seed": seed})))
        harness.settle(page)
        if watch:
            for _ in ("play", "pause"):
                page.locator("#play").click()
                page.wait_for_timeout(4000)
        link = harness.link_to(page, catalogue("en")[f"page.{name}"])
        link.hover()
        start = time.perf_counter()
        link.click()
        page.wait_for_function("document.querySelector('.js-plotly-plot .point')", polling=20)
        first = time.perf_counter() - start
        harness.settle(page)
        return first, time.perf_counter() - start


def main() -> None:
    with harness.app_server() as server, harness.chromium() as browser:
        seeds = count()
        for watch, name in product((True, False), PAGES):
            times = [visit(browser, server.url, name, next(seeds), watch) for _ in range(VISITS)]
            first, done = zip(*times, strict=True)
            print(
                f"{'after a run' if watch else 'at once':12}{name:16} "
                f"first chart {median(first):.2f} s (slowest {max(first):.2f} s), "
                f"finished {median(done):.1f} s"
            )


if __name__ == "__main__":
    main()
