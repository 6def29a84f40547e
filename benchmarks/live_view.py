"""The live view in a real browser: painted frames, Pause, and a mid-run change of α."""

from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page

from engine import Experiment, limits
from ui.core.presets import OPENING

from . import harness

CASES = {
    "opening page, 2-8-8-1": OPENING,
    "engine defaults, 2-16-16-1": Experiment(),
    "digits, 64-16-16-10": Experiment(data={"name": "digits"}),
    "largest, 6 × 128 units": Experiment(
        model={"hidden": [limits.MAX_UNITS] * limits.MAX_HIDDEN_LAYERS},
        training={"learning_rate": 0.003},
    ),
}


def response_ms(page: Page, target: Locator, condition: str) -> float:
    page.get_by_test_id("player").evaluate(f"(player) => probe.afterClick(() => {condition})")
    target.click()
    return page.evaluate("probe.waited")


def measure(page: Page) -> str:
    page.add_script_tag(path=Path(__file__).with_suffix(".js"))
    player, button = page.get_by_test_id("player"), page.locator("#play")
    button.click()
    painting = player.evaluate("(player) => probe.painting(player, 6)")
    pauses, changes = [], []
    for alpha in ("0.01", "0.001") * 3:
        page.get_by_role("combobox", name="Learning rate").click()
        option = page.get_by_role("option", name=alpha, exact=True)
        changes.append(response_ms(page, option, f"player.dataset.learningRate === '{alpha}'"))
        page.wait_for_timeout(400)
        pauses.append(response_ms(page, button, "!player.classList.contains('playing')"))
        button.click()
    return (
        f"{painting['frames']:.0f} frames/s, {painting['blank']} blank, "
        f"longest gap {painting['longest']:.0f} ms, {painting['epochs']:.0f} epochs/s; "
        f"Pause {median(pauses):.0f} ms (worst {max(pauses):.0f}); "
        f"α on screen {median(changes):.0f} ms (worst {max(changes):.0f})"
    )


def main() -> None:
    with harness.app_server() as server, harness.chromium() as browser:
        for name, experiment in CASES.items():
            page = browser.new_page(viewport=harness.PROJECTOR)
            long_run = experiment.changed(training={"epochs": 10_000})
            page.goto(harness.address(server.url, experiment=long_run))
            harness.settle(page)
            page.wait_for_timeout(1500)
            print(f"{name}: {measure(page)}", flush=True)
            page.close()


if __name__ == "__main__":
    main()
