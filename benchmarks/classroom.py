"""A class on the real app, on loopback: five in six students play, and the rest run diagnostics.

One more plays in a real browser. With --checkout, this file runs on another checkout's app,
harness and scripted student, since links and the player's messages differ between versions.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Awaitable, Sequence
from contextlib import AbstractContextManager, suppress
from itertools import cycle
from pathlib import Path
from threading import Event

import numpy as np
import psutil

from benchmarks import harness
from benchmarks.student import Student
from engine import Experiment, limits

CLICK_EVERY = (5, 15)  # seconds
GRACE_SECONDS = 20  # for an answer that is still on its way when the lesson ends
DIAGNOSTICS = ("learning-curves", "bias-variance", "diagnose")
TIMED_IDLE = 5  # the first analysts, who are the same in any class of thirty or more
ENDLESS = {"epochs": limits.MAX_EPOCHS}
LARGEST = Experiment(
    data={"size": limits.MAX_TOY_SIZE},
    model={"hidden": [limits.MAX_UNITS] * limits.MAX_HIDDEN_LAYERS},
    training={"epochs": limits.MAX_EPOCHS, "learning_rate": 0.001},
)
PAINTING = """async (player, seconds) => {
  const frame = () => new Promise(requestAnimationFrame);
  const [start, first] = [await frame(), Number(player.dataset.epoch)];
  let [now, painted, epoch, changed, longest] = [start, 0, player.dataset.epoch, start, 0];
  while (now - start < 1000 * seconds) {
    now = await frame();
    longest = Math.max(longest, now - changed);
    if (player.dataset.epoch === epoch) continue;
    [painted, epoch, changed] = [painted + 1, player.dataset.epoch, now];
  }
  return [painted / seconds, (epoch - first) / seconds, longest];
}"""


def settings(seat: int, seed: int = 0) -> Experiment:
    return Experiment(
        data={
            "name": ("spiral", "circles", "moons", "xor", "sine")[seat % 5],
            "noise": 0.05,
            "seed": 10_000 * seat + seed,
        },
        model={"hidden": ([8, 8], [16, 16], [6], [12, 8])[seat % 4], "l2": 0.1 + seat / 100},
    )


def family(pid: int) -> list[psutil.Process]:
    """The server, then its workers."""
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]


def megabytes(pid: int) -> float:
    total = 0
    for process in family(pid):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def processor_seconds(pid: int) -> np.ndarray:
    first, *others = (sum(process.cpu_times()[:2]) for process in family(pid))
    return np.array([first, sum(others)])


def figures(values: Sequence[float], *percentiles: int) -> list[str]:
    return [f"{np.percentile(values, p):.0f}" if len(values) else "-" for p in percentiles]


async def idle_seconds(url: str, route: str, seat: int) -> float:
    """The same page on other points. Arriving loads the libraries, so it is not timed."""
    student = Student(url, route, settings(seat, seed=5000), seat)
    await student.arrive()
    await student.click("New points")
    await student.socket.close()
    return student.clicks[0]


def play_in_a_browser(url: str, seconds: int, ready: Event, begun: Event) -> str:
    with harness.chromium() as browser:
        page = browser.new_page(viewport=harness.PROJECTOR)
        page.goto(harness.address(url, experiment=settings(0, 1).changed(training=ENDLESS)))
        harness.settle(page)
        ready.set()
        begun.wait()
        page.get_by_role("button", name="Play", exact=True).click(timeout=1000 * seconds)
        frames, epochs, longest = page.get_by_test_id("player").evaluate(PAINTING, seconds)
    return f"{frames:.0f} frames/s, {epochs:.0f} epochs/s, longest stall {longest:.0f} ms"


async def lesson(server: harness.Server, options: argparse.Namespace) -> None:
    seats = range(options.students)
    players = [
        Student(server.url, "", settings(seat).changed(training=ENDLESS), seat)
        for seat in seats
        if seat % 6 != 5
    ]
    pages = list(zip(cycle(DIAGNOSTICS), seats[5::6]))
    analysts = [Student(server.url, route, settings(seat), seat) for route, seat in pages]
    greedy = [Student(server.url, "", LARGEST, 0)] * options.largest
    everyone = players + analysts + greedy
    idle = [await idle_seconds(server.url, *page) for page in pages[: TIMED_IDLE * options.idle]]
    for student in players + greedy:
        await student.arrive()
    ready, begun, painting = Event(), Event(), None
    if options.browser:
        watch = asyncio.to_thread(play_in_a_browser, server.url, options.seconds, ready, begun)
        painting = asyncio.ensure_future(watch)
        while not (ready.is_set() or painting.done()):
            await asyncio.sleep(0.1)

    begun.set()
    until, never = time.monotonic() + options.seconds, (1e9, 1e9)
    memory, cores = [], -processor_seconds(server.pid)

    async def watch_the_server() -> None:
        while time.monotonic() < until:
            await asyncio.sleep(1)
            memory.append(megabytes(server.pid))
        cores[:] = (cores + processor_seconds(server.pid)) / options.seconds

    async def take_part(student: Student, work: Awaitable[None]) -> None:
        try:
            await asyncio.wait_for(work, options.seconds + GRACE_SECONDS)
        except Exception as error:
            student.errors.append(type(error).__name__)

    # Every other player never clicks, so that some histories grow for the whole lesson.
    await asyncio.gather(
        watch_the_server(),
        *(take_part(s, s.play(until, CLICK_EVERY)) for s in players[::2]),
        *(take_part(s, s.play(until, never)) for s in players[1::2] + greedy),
        *(take_part(s, s.diagnose(until)) for s in analysts),
    )
    report(players, analysts, everyone, memory, options.seconds)
    compare_with_idle(analysts, idle)
    print(f"cores in use: server {cores[0]:.2f}, its other processes {cores[1]:.2f}")
    if painting:
        [outcome] = await asyncio.gather(painting, return_exceptions=True)
        print("browser:", str(outcome).splitlines()[0])
    await asyncio.gather(*(s.socket.close() for s in everyone if hasattr(s, "socket")))


def report(
    players: list[Student],
    analysts: list[Student],
    everyone: list[Student],
    memory: list[float],
    seconds: int,
) -> None:
    rates = [student.epochs / seconds for student in players]
    clicks = [1000 * click for student in players for click in student.clicks]
    sweeps = [page for student in analysts for page in student.clicks]
    errors = [error for student in everyone for error in student.errors]
    print("epochs/s: median {}, slowest {}".format(*figures(rates, 50, 0)))
    print(len(clicks), "clicks: median {} ms, p95 {} ms".format(*figures(clicks, 50, 95)))
    times = figures(sweeps, 50, 100)
    print(len(sweeps), "diagnostic pages: median {} s, slowest {} s".format(*times))
    print(f"errors: {len(errors)}", *set(errors))
    tenths = np.array_split(memory, 10)
    print("peak MB in each tenth of the lesson:", *(f"{m.max():.0f}" for m in tenths if len(m)))


def compare_with_idle(analysts: list[Student], idle: list[float]) -> None:
    print("pages finished by each analyst:", *(len(student.clicks) for student in analysts))
    for student, alone in zip(analysts, idle, strict=False):
        busy = np.median(student.clicks) if student.clicks else None
        in_class = f"{busy:.1f} s, {busy / alone:.1f} times as long" if busy else "unfinished"
        print(f"  {student.route}: idle {alone:.1f} s, in class {in_class}")


def serve(copies: int) -> AbstractContextManager[harness.Server]:
    return harness.hall(copies) if copies else harness.app_server()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    switch = argparse.BooleanOptionalAction
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=90)
    parser.add_argument("--largest", action="store_true", help="add a student at every limit")
    parser.add_argument("--copies", type=int, default=0, help="this many copies, behind nginx")
    parser.add_argument("--linger", type=int, default=0, help="seconds to watch after all leave")
    parser.add_argument("--browser", action=switch, default=True, help="add a real browser")
    parser.add_argument("--idle", action=switch, default=True, help="first time the pages alone")
    parser.add_argument("--cores", type=int, help="pin everything to this many (not on macOS)")
    parser.add_argument("--checkout", type=Path, default=harness.ROOT, help="the app to measure")
    options = parser.parse_args()
    if not (options.checkout / "benchmarks" / "student.py").is_file():
        parser.error(f"{options.checkout} is not a checkout of this project")
    if (checkout := options.checkout.resolve()) != harness.ROOT:
        command = [sys.executable, "-P", __file__, *sys.argv[1:], f"--checkout={checkout}"]
        sys.exit(subprocess.call(command, env=os.environ | {"PYTHONPATH": str(checkout)}))
    if options.cores:
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[: options.cores])
    with serve(options.copies) as server:
        asyncio.run(lesson(server, options))
        if options.linger:
            time.sleep(options.linger)
            print(f"{options.linger} s after everyone left: {megabytes(server.pid):.0f} MB")


if __name__ == "__main__":
    main()
