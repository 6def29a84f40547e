from typing import get_args

from engine import Experiment
from engine.advice.runs.trend import Trend
from engine.data.named import load
from engine.training import recording
from thetalab.words import catalogue
from ui.session.live_run import LiveRun


def test_every_trend_is_worded():
    assert {f"player.remark_{code}" for code in get_args(Trend)} <= set(catalogue("en"))


def test_thinning_a_long_recording_does_not_change_its_trends(monkeypatch):
    jumpy = Experiment(data={"name": "iris"}, training={"learning_rate": 0.3, "batch_size": 10})

    def played():
        run = LiveRun(jumpy, load(jumpy.data))
        return [run.pull(epoch, 1).trends[0] for epoch in range(60)]

    whole = played()
    monkeypatch.setattr(recording, "MAX_SCORE_ROWS", 9)
    assert played() == whole
    assert "swinging" in whole[30:]
