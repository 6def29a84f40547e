"""Counts the controls on each page's first screen, and finds small type when presenting.

With --checkout it counts another checkout's, by the same rule.
"""

import argparse
from pathlib import Path

from playwright.sync_api import Page

from . import harness

_IN_VIEW = """
  const everything = (root) => [...root.querySelectorAll("*")]
    .flatMap((n) => [n, ...(n.shadowRoot ? everything(n.shadowRoot) : [])]);
  const isInView = (node) => {
    const { left, right, top, bottom, width, height } = node.getBoundingClientRect();
    const overlaps = right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
    return overlaps && width * height > 0 && node.checkVisibility({ visibilityProperty: true });
  };
"""
# Disabled ones count, and so does a picture that takes the focus. One that only wraps another
# control, or a pane that takes the focus to scroll, does not count again.
_CONTROLS = """
  const roles = "button link tab radio checkbox switch slider combobox menuitem application";
  const selector = ["a[href], button, input, select, textarea, summary, [tabindex='0']",
    ...roles.split(" ").map((role) => `[role=${role}]`)].join();
  return everything(document)
    .filter((node) => node.matches(selector) && isInView(node))
    .filter((node) => !everything(node).some((inner) => inner.matches(selector) && isInView(inner)))
    .map((node) => (node.ariaLabel || node.innerText || node.id || node.tagName).slice(0, 30));
"""
# As rendered, so text in a scaled SVG is measured after scaling. Indices are meant to be smaller.
_SMALL_TYPE = """
  const words = (node) =>
    [...node.childNodes].filter((n) => n.nodeType === 3).map((n) => n.data).join("").trim();
  const size = (node) => {
    const { a, b } = node.getScreenCTM?.() ?? { a: 1, b: 0 };
    return parseFloat(getComputedStyle(node).fontSize) * Math.hypot(a, b);
  };
  const indices = "sub, sup, tspan[dy], tspan[baseline-shift], .mtight, .vlist-s, .katex-mathml";
  return everything(document)
    .filter((node) => words(node) || node.matches("select, input[type=text], input[type=number]"))
    .filter((node) => isInView(node) && !node.closest(indices) && size(node) < 19.9)
    .map((node) => `${(words(node) || node.value).slice(0, 30)}: ${size(node).toFixed(1)} px`);
"""


def controls(page: Page) -> list[str]:
    """The name of everything in the window that can be clicked, dragged or typed in."""
    return page.evaluate(f"() => {{ {_IN_VIEW} {_CONTROLS} }}")


def small_type(page: Page) -> list[str]:
    """Text in the window that is under 20 px. What a canvas draws is out of its sight."""
    return page.evaluate(f"() => {{ {_IN_VIEW} {_SMALL_TYPE} }}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkout", type=Path, default=harness.ROOT, help="the app to count")
    checkout = parser.parse_args().checkout
    routes = sorted(file.stem for file in checkout.glob("pages/*.py"))
    if not routes:
        parser.error(f"{checkout} is not a checkout of this project")
    with harness.app_server(cwd=checkout) as server, harness.chromium() as browser:
        for route in routes:
            with browser.new_page(viewport=harness.PROJECTOR) as page:
                page.goto(harness.address(server.url, route.removeprefix("playground")))
                harness.settle(page)
                page.wait_for_timeout(1000)  # for components to draw
                print(f"{route}: {len(controls(page))}", flush=True)


if __name__ == "__main__":
    main()
