"""Before version 3, `scale_to_target` was off unless it was asked for, and often went unwritten."""

from ..experiment import Experiment
from .logbook import LoggedAttempt


def with_old_costs(experiment: Experiment) -> Experiment:
    """An old experiment, which trains as it did.

    Plain Adam stays only where it can decide the costs, so a network that loses its layers works.
    """
    training = experiment.training
    was_on = "scale_to_target" in training.model_fields_set and training.scale_to_target
    plays_no_part = bool(experiment.model.hidden) or training.optimizer != "adam"
    return experiment.changed(training={"scale_to_target": was_on or plays_no_part})


def attempt_with_old_costs(attempt: LoggedAttempt) -> LoggedAttempt:
    return attempt.model_copy(update={"experiment": with_old_costs(attempt.experiment)})
