import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Experiment
from engine.data.named import load
from engine.training import recording
from engine.training.optimizers import OPTIMIZERS
from ui.server import pausable
from ui.session.live_run import LiveRun


def play(run, until, start=0):
    while start < until and not (run.end and run.end[0] <= start):
        frames = run.pull(start, until - start).frames
        start = frames[-1].epoch if frames else start
    run.playhead = start


@given(
    st.sampled_from(["adam", "momentum", "lbfgs"]),
    st.sampled_from([None, 16]),
    st.lists(
        st.tuples(st.floats(0, 1), st.sampled_from([0.01, 0.1]), st.integers(0, 2)), max_size=3
    ),
)
def test_any_rewinding_and_branching_gives_what_the_engine_gives(optimizer, batch_size, changes):
    experiment = Experiment(
        data={"name": "moons", "size": 60, "noise": 0.2},
        model={"hidden": [4]},
        training={"optimizer": optimizer, "batch_size": batch_size},
    )
    run = LiveRun(experiment, load(experiment.data))
    play(run, 90)
    for share, alpha, l2 in changes:
        run.move_playhead(round(share * run.playhead))
        run = run.with_rates(alpha, l2)
        play(run, run.playhead + 40, run.playhead)
    shown = run.run_at_playhead()
    retrained = engine.train(shown.experiment)
    assert np.array_equal(shown.theta, retrained.theta)
    np.testing.assert_allclose(shown.scores.tolist(), retrained.scores.tolist(), rtol=1e-6)


@pytest.mark.parametrize("optimizer", ["lbfgs", "normal_equation"])
@pytest.mark.parametrize(("alpha", "l2", "goes_on"), [(0.5, 1, False), (0.03, 50, True)])
def test_only_a_new_lambda_moves_a_converged_run(optimizer, alpha, l2, goes_on):
    experiment = Experiment(
        data={"name": "plane"}, model={"hidden": [], "l2": 1}, training={"optimizer": optimizer}
    )
    run = LiveRun(experiment, load(experiment.data))
    play(run, 100)
    converged = run.playhead
    run = run.continued(run.experiment.branched(converged, alpha, l2), converged)  # as in old links
    play(run, 100, converged)
    assert run.end == (run.playhead, "converged")
    assert (run.playhead > converged) == goes_on

    retrained = engine.train(run.experiment)
    assert np.array_equal(run.run_at_playhead().theta, retrained.theta)
    assert (retrained.epoch, retrained.status) == run.end
    from_scratch = engine.train(experiment.changed(model={"l2": l2}))
    np.testing.assert_allclose(retrained.theta, from_scratch.theta, atol=1e-6)


def test_a_long_run_is_held_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(recording, "MAX_SCORE_ROWS", 200)
    experiment = Experiment(data={"size": 20}, model={"hidden": []}, training={"epochs": 3000})
    run = LiveRun(experiment, load(experiment.data))
    play(run, 3000)
    everything = run.everything()
    assert 100 <= len(everything.scores) <= 201
    assert 32 <= len(everything.frames) <= recording.MAX_CHECKPOINTS + 2
    assert np.array_equal(everything.frames[-1].theta, engine.train(experiment).theta)


@pytest.fixture
def steps(monkeypatch):
    """The thread of each gradient descent step taken."""
    taken, (init, update) = [], OPTIMIZERS["gd"]

    def counted(*arguments):
        taken.append(threading.current_thread())
        return update(*arguments)

    monkeypatch.setitem(OPTIMIZERS, "gd", (init, counted))
    return taken


def test_a_class_trains_the_same_run_once_but_never_shares_own_data(steps):
    experiment = Experiment(data={"seed": 77}, model={"hidden": [2]}, training={"optimizer": "gd"})
    data = load(experiment.data)
    for settings, expected in ((experiment, 500), (experiment.changed(data={"name": "own"}), 1000)):
        steps.clear()
        for _ in range(2):
            play(LiveRun(settings, data), 500)
        assert len(steps) == expected


def test_an_epoch_can_be_held_up_carried_on_or_dropped_part_way(steps, monkeypatch):
    experiment = Experiment(
        data={"name": "own"}, training={"optimizer": "gd", "batch_size": 1, "epochs": 1}
    )
    data = load(Experiment(data={"size": 1000}).data)
    waiting = pausable.PausableTasks()
    monkeypatch.setattr(pausable, "SLICE_SECONDS", 0.002 / pausable.SLICES)

    def ask(key):
        try:
            return waiting.result(key, lambda: LiveRun(experiment, data).pull(0, 1))
        except pausable.Unfinished:
            return None

    while not steps:
        ask("left")
    for _ in range(2):  # the first call only notes that it was asked for
        waiting.cancel_the_rest()
    steps[0].join()
    assert len(steps) < 600

    steps.clear()
    while not (chunk := ask("kept")):
        pass
    assert len(steps) == 600
    assert np.array_equal(chunk.frames[0].theta, engine.train(experiment, data).theta)
