"""A class on the real app, on loopback: five in six students play, and the rest run diagnostics."""

import argparse
import asyncio
import time
from contextlib import AbstractContextManager
from itertools import cycle

import numpy as np
import psutil

from engine import Experiment, limits

from . import harness
from .student import Student

CLICK_EVERY = (5, 15)  # seconds
DIAGNOSTICS = ("learning-curves", "bias-variance", "diagnose")
LARGEST = Experiment(
    data={"size": limits.MAX_TOY_SIZE},
    model={"hidden": [limits.MAX_UNITS] * limits.MAX_HIDDEN_LAYERS},
    training={"epochs": limits.MAX_EPOCHS, "learning_rate": 0.001},
)


def settings(seat: int) -> Experiment:
    return Experiment(
        data={
            "name": ("spiral", "circles", "moons", "xor", "sine")[seat % 5],
            "noise": 0.05,
            "seed": 10_000 * seat,
        },
        model={"hidden": ([8, 8], [16, 16], [6], [12, 8])[seat % 4], "l2": 0.1 + seat / 100},
    )


def megabytes(pid: int) -> float:
    root = psutil.Process(pid)
    return sum(p.memory_info().rss for p in (root, *root.children(recursive=True))) / 1e6


async def lesson(server: harness.Server, options: argparse.Namespace) -> None:
    seats, routes = range(options.students), cycle(DIAGNOSTICS)
    endless = {"epochs": limits.MAX_EPOCHS}
    players = [
        Student(server.url, "", settings(seat).changed(training=endless), seat)
        for seat in seats
        if seat % 6 != 5
    ]
    analysts = [Student(server.url, next(routes), settings(seat), seat) for seat in seats[5::6]]
    greedy = [Student(server.url, "", LARGEST, 0)] * options.largest
    everyone = players + analysts + greedy
    for student in players + greedy:
        await student.arrive()

    start = time.monotonic()
    until, never = start + options.seconds, (1e9, 1e9)
    memory = []

    async def watch_memory() -> None:
        while time.monotonic() < until:
            await asyncio.sleep(1)
            memory.append(megabytes(server.pid))

    # Every other player never clicks, so that some histories grow for the whole lesson.
    await asyncio.gather(
        watch_memory(),
        *(s.play(until, never if i % 2 else CLICK_EVERY) for i, s in enumerate(players)),
        *(student.play(until, never) for student in greedy),
        *(student.diagnose(until) for student in analysts),
    )
    rates = [student.epochs / options.seconds for student in players]
    clicks = 1000 * np.concatenate([student.clicks for student in players])
    sweeps = np.concatenate([student.clicks for student in analysts])
    errors = [error for student in everyone for error in student.errors]
    print(f"epochs/s: median {np.median(rates):.0f}, slowest {min(rates):.0f}")
    median, p95 = np.percentile(clicks, [50, 95])
    print(f"{len(clicks)} clicks: median {median:.0f} ms, p95 {p95:.0f} ms")
    median, slowest = np.percentile(sweeps, [50, 100])
    print(f"{len(sweeps)} diagnostic pages: median {median:.0f} s, slowest {slowest:.0f} s")
    print(f"errors: {len(errors)}", *set(errors))
    print(
        "peak MB in each tenth of the lesson:",
        *(f"{m.max():.0f}" for m in np.array_split(memory, 10)),
    )
    for student in everyone:
        await student.socket.close()


def serve(copies: int) -> AbstractContextManager[harness.Server]:
    return harness.hall(copies) if copies else harness.app_server()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=90)
    parser.add_argument("--largest", action="store_true", help="add a student at every limit")
    parser.add_argument("--copies", type=int, default=0, help="this many copies, behind nginx")
    parser.add_argument("--linger", type=int, default=0, help="seconds to watch after all leave")
    options = parser.parse_args()
    with serve(options.copies) as server:
        asyncio.run(lesson(server, options))
        if options.linger:
            time.sleep(options.linger)
            print(f"{options.linger} s after everyone left: {megabytes(server.pid):.0f} MB")


if __name__ == "__main__":
    main()
