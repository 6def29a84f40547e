"""Weights from a .mat file, as the course saves them: Theta1, Theta2, … with biases in column 0.

They become edits at epoch 0, one for each layer, and so go wherever weights set by hand go.
"""

import zlib
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import prod

import numpy as np

from .. import limits
from ..arrays import Array
from ..data.dataset import Dataset
from ..errors import InputError
from ..experiment import Experiment, WeightEdit
from ..training.setup import network_for
from .tables.limits import most_numbers, require_bytes
from .tables.matlab import WEIGHTS_NAME
from .tables.matlab_variables import SIGNATURES, Variable, guarded, load_matrices, variables

MOST_IN_A_LINK = 200  # loaded weights that a link or a row of the logbook has room for


def read_weights(content: bytes) -> list[Array]:
    """A Θ for each layer. A model with no hidden layer may be called `theta` or `all_theta`."""
    require_bytes(len(content))
    if not content.startswith(SIGNATURES):
        raise InputError("not_matlab", "weights are read from a .mat file, saved with -v7")
    with guarded(content):
        layers = _layers(variables(content, most_numbers(content)))
        _require_a_network(layers)
        thetas = load_matrices(content, [layer.name for layer in layers])
    for layer, theta in zip(layers, thetas, strict=True):
        if (is_bad := ~(np.abs(theta) <= limits.MAX_BY_HAND)).any():
            row, column = np.argwhere(is_bad)[0].tolist()
            place, value = f"{layer.name}({row + 1}, {column + 1})", f"{theta[row, column]:g}"
            raise InputError(
                "bad_weight",
                f"{place} is {value}, and a weight must be within ±{limits.MAX_BY_HAND:g}",
                place=place,
                value=value,
                limit=limits.MAX_BY_HAND,
            )
    # The course's θ is a column. No Θ is, since each has a bias and at least one weight.
    return [thetas[0].T] if len(thetas) == 1 and thetas[0].shape[1] == 1 else thetas


def _layers(listed: Sequence[Variable]) -> list[Variable]:
    """Numbered matrices go before a lone θ, which a whole saved workspace may hold as well."""
    named = [(match[1], one) for one in listed if (match := WEIGHTS_NAME.fullmatch(one.name))]
    numbered = sorted((int(number), one) for number, one in named if number)
    layers = [one for _, one in numbered or named]
    is_whole = [number for number, _ in numbered] == list(range(1, len(numbered) + 1))
    if not (is_whole and (numbered or len(named) == 1) and all(one.is_matrix for one in layers)):
        names = ", ".join(one.name[:40] for one in listed[:20]) or "–"
        message = f"the file needs matrices Theta1, Theta2, … or one theta, but has {names}"
        raise InputError("no_weights", message, names=names)
    return layers


def _require_a_network(layers: Sequence[Variable]) -> None:
    limits.require_at_most("weights", sum(prod(one.shape) for one in layers), limits.MAX_WEIGHTS)
    limits.require_at_most("layers", len(layers) - 1, limits.MAX_HIDDEN_LAYERS)
    for before, after in pairwise(layers):
        if after.shape[1] != (columns := before.shape[0] + 1):
            first, second = (f"{one.name} ({_shapes([one.shape])})" for one in (before, after))
            raise InputError(
                "layers_do_not_join",
                f"after {first}, {second} needs {columns} columns",
                first=first,
                second=second,
                columns=columns,
            )
        limits.require_at_most("units", before.shape[0], limits.MAX_UNITS)


def with_weights(experiment: Experiment, dataset: Dataset, thetas: Sequence[Array]) -> Experiment:
    """`experiment` with the layers of `thetas`, and starting from them."""
    hidden = [len(theta) for theta in thetas[:-1]]
    training: dict[str, object] = {"earlier": (), "edits": ()}
    if hidden and experiment.training.optimizer == "normal_equation":
        training["optimizer"] = "lbfgs"
    shaped = experiment.changed(model={"hidden": hidden}, training=training)
    found, wanted = [theta.shape for theta in thetas], network_for(shaped, dataset).shapes
    if found != wanted:
        raise InputError(
            "weights_do_not_fit",
            f"the weights are {_shapes(found)}, but this data needs {_shapes(wanted)}",
            found=_shapes(found),
            wanted=_shapes(wanted),
        )
    edits = [(0, layer, 1, "all", theta.tolist()) for layer, theta in enumerate(thetas, 1)]
    return shaped.changed(training={"edits": edits})


def without_weights(experiment: Experiment) -> Experiment:
    by_hand = [edit for edit in experiment.training.edits if edit.j != "all"]
    return experiment.changed(training={"edits": by_hand})


def has_large_weights(experiment: Experiment) -> bool:
    matrices = [edit.value for edit in experiment.training.edits if isinstance(edit.value, tuple)]
    return sum(len(row) for matrix in matrices for row in matrix) > MOST_IN_A_LINK


def with_checksums(experiment: Experiment) -> Experiment:
    """Replace large loaded weights by checksums. The result can be compared, but not trained."""

    def brief(edit: WeightEdit) -> WeightEdit:
        checksum = zlib.crc32(np.array(edit.value).tobytes()) % limits.MAX_BY_HAND
        return edit._replace(value=checksum) if edit.j == "all" else edit

    if not has_large_weights(experiment):
        return experiment
    return experiment.changed(training={"edits": list(map(brief, experiment.training.edits))})


def _shapes(shapes: Iterable[Sequence[int]]) -> str:
    return ", ".join(" × ".join(map(str, shape)) for shape in shapes)
