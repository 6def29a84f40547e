"""Tiny links and files that ask for a great deal, given to the real app in a real browser.

    python -m benchmarks.awkward_inputs FILE...

A .token file holds the `s=` of a link, which is opened. Any other file is uploaded. Each gets a
fresh server, which has already served the same page to one ordinary visitor.
"""

import argparse
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks import harness
from benchmarks.classroom import megabytes, processor_seconds

WATCHED_SECONDS = 2  # once with the tab open, and once after it is closed


@contextmanager
def memory_samples(pid: int) -> Iterator[list[float]]:
    samples, done = [megabytes(pid)], threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            samples.append(megabytes(pid))

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def cores_in_use(pid: int) -> float:
    before = processor_seconds(pid).sum()
    time.sleep(WATCHED_SECONDS)
    return (processor_seconds(pid).sum() - before) / WATCHED_SECONDS


def measure(browser: Browser, server: harness.Server, file: Path) -> str:
    is_link, page = file.suffix == ".token", browser.new_page(viewport=harness.PROJECTOR)
    page.goto(harness.address(server.url, "" if is_link else "data"))
    harness.settle(page)
    for _ in range(20):  # until its worker has started
        if cores_in_use(server.pid) < 0.1:
            break
    with memory_samples(server.pid) as memory:
        start, spent = time.perf_counter(), -processor_seconds(server.pid).sum()
        if is_link:
            page.goto(f"{harness.address(server.url)}&s={file.read_text().strip()}")
        else:
            page.locator(".st-key-data_file input[type=file]").set_input_files(file)
            page.wait_for_selector('[data-test-script-state="running"]', state="attached")
        harness.settle(page)
        seconds, spent = time.perf_counter() - start, spent + processor_seconds(server.pid).sum()
        messages = page.locator("[data-testid=stToast], [data-testid=stAlert]").all_inner_texts()
        while_open = cores_in_use(server.pid)
        page.close()
        time.sleep(1)
        once_closed = cores_in_use(server.pid)
    said = " ".join(" ".join(messages).split())[:150] or "no message"
    return (
        f"{file.name}: on screen in {seconds:.1f} s, of which the server worked {spent:.1f} s\n"
        f"  peak {max(memory):.0f} MB with workers, {max(memory) - memory[0]:.0f} more than idle\n"
        f"  cores in use afterwards: {while_open:.2f}, and {once_closed:.2f} with the tab closed\n"
        f"  {said}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    files = parser.parse_args().files
    with harness.chromium() as browser:
        for file in files:
            with harness.app_server() as server:
                print(measure(browser, server, file), flush=True)


if __name__ == "__main__":
    main()
