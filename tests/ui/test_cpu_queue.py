import threading
import time

from ui.core import cpu_queue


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
        while len(cpu_queue._queue._waiting) < 2:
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
        while not cpu_queue._queue._waiting:
            time.sleep(0.01)
        time.sleep(0.02)
        threads.append(queue_up(cpu_queue.CLICK, served))
        while len(cpu_queue._queue._waiting) < 2:
            time.sleep(0.01)
    for thread in threads:
        thread.join()
    assert served == [0.01, cpu_queue.CLICK]


def test_a_turn_that_never_ends_does_not_hold_up_the_room():
    served = []
    with cpu_queue.CpuSlot():
        queue_up(cpu_queue.FRAMES, served).join(30)
        assert served == [cpu_queue.FRAMES]
