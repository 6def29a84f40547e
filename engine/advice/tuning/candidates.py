"""The models that a search may try, from a straight line up to a network of two layers."""

from collections.abc import Sequence

from ...data.dataset import Dataset
from ...data.features import chosen_columns, polynomial_count
from ...experiment import Experiment
from ...measures import is_skewed, measure_for

LINEAR_PENALTIES = (1, 10, 0.1, 100, 3, 30, 0.3, 1000, 300, 0.01, 0.03)  # the likeliest first
POLYNOMIAL_PENALTIES: Sequence[float] = (1, 10, 0.01, 100)
NETWORK_PENALTIES = (1, 10, 0.1)
DEGREES = (2, 3, 5, 8)
NETWORKS = ((4,), (16,), (16, 16), (32, 32))
EPOCHS = 300
OTHER_EPOCHS = (30, 100, 1000)
THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4)
MOST_TERMS = 70
MOST_EXACT_FEATURES = 200  # the normal equation's work grows with their square


def linear_model(experiment: Experiment, dataset: Dataset) -> Experiment:
    """Linear or logistic regression on the same rows and inputs, by a method that needs no α."""
    inputs = len(chosen_columns(experiment.features, dataset.X.shape[1]))
    is_exact = not dataset.is_classification and inputs <= MOST_EXACT_FEATURES
    return Experiment(
        data=experiment.data,
        split=experiment.split,
        features={"columns": experiment.features.columns},
        model={"hidden": (), "l2": 1},
        training={
            "optimizer": "normal_equation" if is_exact else "lbfgs",
            "epochs": EPOCHS,
            "seed": experiment.training.seed,
        },
        scoring={"measure": experiment.scoring.measure},
    )


def lines(linear: Experiment, dataset: Dataset) -> list[Experiment]:
    """Every λ with the class weights that suit the measure. Skewed data tries the others too."""
    if not dataset.is_classification:
        return with_penalties(linear, (*LINEAR_PENALTIES, 0))
    measure = measure_for(linear, dataset).measure
    balanced = linear.changed(model={"class_weights": "balanced"})
    usual, other = (balanced, linear) if measure == "balanced_error" else (linear, balanced)
    tried = with_penalties(usual, LINEAR_PENALTIES)
    if is_skewed(dataset) or measure != "error":
        tried[3:3] = with_penalties(other, LINEAR_PENALTIES[:3])
    return tried


def other_thresholds(linear: Experiment, dataset: Dataset) -> list[Experiment]:
    """F1 peaks at a threshold of about half its best value. The other measures peak at 0.5."""
    if len(dataset.classes) != 2 or measure_for(linear, dataset).measure != "f1":
        return []
    return [linear.changed(scoring={"threshold": threshold}) for threshold in THRESHOLDS]


def polynomials(linear: Experiment, dataset: Dataset) -> list[Experiment]:
    inputs = len(chosen_columns(linear.features, dataset.X.shape[1]))
    degrees = [degree for degree in DEGREES if polynomial_count(inputs, degree) <= MOST_TERMS]
    return [linear.changed(features={"degree": degree}) for degree in degrees]


def networks(linear: Experiment) -> list[Experiment]:
    """Each epoch is one step on all rows, so it means the same in a fold as in the final run."""
    return [
        linear.changed(model={"hidden": hidden}, training={"optimizer": "adam"})
        for hidden in NETWORKS
    ]


def with_penalties(experiment: Experiment, penalties: Sequence[float]) -> list[Experiment]:
    return [experiment.changed(model={"l2": l2}) for l2 in penalties]


def nearby_penalties(network: Experiment) -> list[Experiment]:
    """Half a power of ten to either side: 0.3 and 3 for 1."""
    return with_penalties(network, [float(f"{network.model.l2 * k:.1g}") for k in (3, 0.3)])


def other_stops(network: Experiment) -> list[Experiment]:
    return [network.changed(training={"epochs": epochs}) for epochs in OTHER_EPOCHS]
