import threading
import time

from ui import turns


def queue_up(kind, served):
    def work():
        with turns.Turn(kind):
            served.append(kind)

    thread = threading.Thread(target=work)
    thread.start()
    return thread


def test_a_click_goes_ahead_of_frames_and_sweeps_that_came_first(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_SECONDS", 60)
    served, kinds = [], (turns.SWEEP, turns.FRAMES, turns.CLICK)
    with turns.Turn(), turns.Turn():  # the inner one shares the outer one
        threads = [queue_up(kind, served) for kind in kinds]
        while not all(turns._queue._waiting.values()):
            time.sleep(0.01)
    for thread in threads:
        thread.join()
    assert served[0] == turns.CLICK
    assert set(served) == set(kinds)


def test_a_turn_that_never_ends_does_not_hold_up_the_room():
    served = []
    with turns.Turn():
        queue_up(turns.FRAMES, served).join(30)
        assert served == [turns.FRAMES]
