import threading
import time

from engine.training.pauses import before_pass
from ui.server import cpu_queue, pausable


def queue_up(kind, served):
    def work():
        with cpu_queue.CpuSlot(kind):
            served.append(kind)

    thread = threading.Thread(target=work)
    thread.start()
    return thread


def test_a_click_goes_ahead_of_frames_that_came_first(monkeypatch):
    monkeypatch.setattr(cpu_queue, "LONGEST_SECONDS", 60)
    served, kinds = [], (60 * cpu_queue.FRAMES, cpu_queue.CLICK)
    with cpu_queue.CpuSlot(), cpu_queue.CpuSlot():  # the inner one shares the outer one
        threads = [queue_up(kind, served) for kind in kinds]
        while len(cpu_queue._cpu.waiting) < 2:
            time.sleep(0.01)
    for thread in threads:
        thread.join()
    assert served[0] == cpu_queue.CLICK
    assert set(served) == set(kinds)


def test_frames_that_have_waited_their_time_go_ahead_of_a_new_click(monkeypatch):
    monkeypatch.setattr(cpu_queue, "LONGEST_SECONDS", 60)
    served = []
    with cpu_queue.CpuSlot():
        threads = [queue_up(0.01, served)]
        while not cpu_queue._cpu.waiting:
            time.sleep(0.01)
        time.sleep(0.02)
        threads.append(queue_up(cpu_queue.CLICK, served))
        while len(cpu_queue._cpu.waiting) < 2:
            time.sleep(0.01)
    for thread in threads:
        thread.join()
    assert served == [0.01, cpu_queue.CLICK]


def test_a_turn_that_never_ends_does_not_hold_up_the_room():
    served = []
    with cpu_queue.CpuSlot():
        queue_up(cpu_queue.FRAMES, served).join(30)
        assert served == [cpu_queue.FRAMES]


def test_a_click_interrupts_frames_which_then_keep_their_place(monkeypatch):
    monkeypatch.setattr(cpu_queue, "LONGEST_SECONDS", 60)
    monkeypatch.setattr(pausable, "SLICES", 2000)
    served = []

    def until_the_click():
        while not served:
            before_pass.get()()
        return "frames"

    with cpu_queue.CpuSlot(60):
        threads = [queue_up(kind, served) for kind in (61, cpu_queue.CLICK)]
        served.append(pausable.PausableTasks().result("pull", until_the_click))
    for thread in threads:
        thread.join()
    assert served == [cpu_queue.CLICK, "frames", 61]


def test_turns_of_frames_shorten_as_the_queue_grows(monkeypatch):
    monkeypatch.setattr(cpu_queue, "LONGEST_SECONDS", 60)
    monkeypatch.setattr(cpu_queue, "ROUND_SECONDS", 2)
    with cpu_queue.CpuSlot():
        assert cpu_queue.fair_seconds(1) == 1
        threads = [queue_up(cpu_queue.FRAMES, []) for _ in range(7)]
        while len(cpu_queue._cpu.waiting) < 7:
            time.sleep(0.01)
        assert cpu_queue.fair_seconds(1) == 0.25
    for thread in threads:
        thread.join()
