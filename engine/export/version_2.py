"""Reads experiments stored before version 3, when `scale_to_target` was off by default."""

from ..experiment import Experiment
from .logbook import LoggedAttempt


def with_old_costs(experiment: Experiment) -> Experiment:
    """Set `scale_to_target` so that an old experiment trains to the costs that it had.

    Where it has no effect it is switched on, so the model still trains if its layers are removed.
    """
    training = experiment.training
    was_on = "scale_to_target" in training.model_fields_set and training.scale_to_target
    plays_no_part = bool(experiment.model.hidden) or training.optimizer != "adam"
    return experiment.changed(training={"scale_to_target": was_on or plays_no_part})


def attempt_with_old_costs(attempt: LoggedAttempt) -> LoggedAttempt:
    return attempt.model_copy(update={"experiment": with_old_costs(attempt.experiment)})
