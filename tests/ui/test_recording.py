import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Experiment
from engine.data.named import load
from ui.player import recording
from ui.player.recording import Recording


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
    run = Recording(experiment, load(experiment.data))
    play(run, 90)
    for share, alpha, l2 in changes:
        epoch = round(share * run.playhead)
        run.branch(epoch, alpha, l2)
        play(run, epoch + 40, epoch)
    shown = run.run_at_playhead()
    retrained = engine.train(shown.experiment)
    assert np.array_equal(shown.theta, retrained.theta)
    np.testing.assert_allclose(shown.scores, retrained.scores, rtol=1e-6)


def test_a_long_run_is_held_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(recording, "MAX_SCORE_ROWS", 200)
    experiment = Experiment(data={"size": 20}, model={"hidden": []}, training={"epochs": 3000})
    run = Recording(experiment, load(experiment.data))
    play(run, 3000)
    everything = run.everything()
    assert 100 <= len(everything.scores) <= 201
    assert 32 <= len(everything.frames) <= recording.MAX_CHECKPOINTS + 1
    assert np.array_equal(everything.frames[-1].theta, engine.train(experiment).theta)
