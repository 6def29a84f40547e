"""The visitor's one experiment, which every page reads and edits."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from engine.data.dataset import Dataset
from engine.data.named import load
from engine.data.splits import split_rows
from engine.errors import InputError
from engine.experiment import Experiment
from engine.training.setup import network_for

from . import presets

before_change: Callable[[], None] = lambda: None  # noqa: E731  # `undo` listens here


def experiment() -> Experiment:
    return st.session_state.get("experiment", presets.OPENING)


def dataset() -> Dataset:
    """Raises InputError if a link names own data that has not been uploaded yet."""
    return _data_of(experiment(), own_data())


def own_data() -> Dataset | None:
    """Kept in this visitor's session alone, even while a built-in data set is in use."""
    return st.session_state.get("own_data")


def lacks_data() -> bool:
    return experiment().data.name == "own" and own_data() is None


def run_number() -> int:
    """Goes up whenever training must start again from epoch 0."""
    return st.session_state.get("run_number", 0)


def stop_if_left() -> None:
    """For long work. Reading the session is where Streamlit ends a run that was left."""
    run_number()


def use(new: Experiment, own: Dataset | None = None) -> None:
    """Replace the experiment, and the own data if given. If they do not fit, nothing changes."""
    own = own_data() if own is None else own
    if new.data.name != "own" or own is not None:
        data = _data_of(new, own)
        network_for(new, data)
        split_rows(data, new.split)
    before_change()
    put_back(new, own)


def put_back(new: Experiment, own: Dataset | None) -> None:
    """For what is known to fit. It leaves no step to undo."""
    st.session_state.update(experiment=new, own_data=own, run_number=run_number() + 1)


def change(**sections: Mapping[str, Any]) -> None:
    """For callbacks: `change(model={"l2": 1})`. A refusal is shown, and changes nothing."""
    try:
        use(presets.adjusted(experiment(), sections))
    except InputError as error:
        report(error)


def carry_on(new: Experiment) -> None:
    """Replace the experiment without starting the playground's run again."""
    if new != experiment():
        before_change()
    st.session_state["experiment"] = new


def drop_own_data() -> None:
    before_change()
    put_back(experiment(), None)


def switch_data(name: str, own: Dataset | None = None) -> None:
    """Move to other data, keeping the settings that still make sense. Raises InputError."""
    own = own_data() if own is None else own
    data = _data_of(Experiment(data={"name": name}), own)
    use(presets.moved(experiment(), name, data), own)


def leave_own_data() -> None:
    try:
        switch_data(presets.OPENING.data.name)
    except InputError:  # the settings do not suit the opening data
        use(presets.OPENING)


def report(error: InputError) -> None:
    """Have the shell show this error on the next run."""
    st.session_state["problem"] = error


def has_problem() -> bool:
    return "problem" in st.session_state


def take_problem() -> InputError | None:
    return st.session_state.pop("problem", None)


def _data_of(settings: Experiment, own: Dataset | None) -> Dataset:
    return own if settings.data.name == "own" and own is not None else load(settings.data)
