"""One step of training with every value on the way kept, and the order in which to read them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..model.activations import ACTIVATIONS
from ..model.class_weights import example_weights
from ..model.network import Network
from ..model.objective import Objective
from ..model.outputs import OUTPUTS
from ..model.propagation import accumulate, backward, forward
from ..training.optimizers import gradient_descent

Quantity = Literal[
    "input", "z", "a", "h", "loss", "output_delta", "delta", "Delta", "D", "update", "J"
]


class TraceStep(NamedTuple):
    kind: Quantity
    layer: int  # the l on the value that this step computes


@dataclass(frozen=True, eq=False)
class Trace:
    """Each dict is keyed by the course's layer number l. Examples are columns."""

    objective: Objective
    alpha: float
    Theta: dict[int, Array]
    z: dict[int, Array]
    a: dict[int, Array]  # with the bias unit as row 0
    h: Array
    loss: Array  # before any class weight
    delta: dict[int, Array]
    Delta: dict[int, Array]
    penalty: dict[int, Array]  # the penalty's share of D
    D: dict[int, Array]
    new_Theta: dict[int, Array]
    new_theta: Array  # unrolled
    cost: float
    penalty_cost: float  # the penalty's share of J
    new_cost: float

    @property
    def w(self) -> Array | None:
        """Each example's class weight, if there are any."""
        weights = self.objective.class_weights
        return None if weights is None else example_weights(self.objective.y, weights)

    def slope(self, layer: int) -> Array:
        """g′(z⁽ˡ⁾)"""
        return ACTIVATIONS[self.objective.network.activation].slope(self.a[layer][1:])

    def share(self, layer: int, example: int) -> Array:
        """δ⁽ˡ⁺¹⁾ [1; a⁽ˡ⁾]ᵀ of one example: what it adds to Δ⁽ˡ⁾."""
        one = np.s_[:, [example]]
        return accumulate([self.delta[layer + 1][one]], [self.a[layer][one]])[0]


def trace(objective: Objective, theta: Array, alpha: float) -> Trace:
    """The same calls as `Objective.backpropagate`, then one step of gradient descent."""
    network = objective.network
    output, thetas = OUTPUTS[network.output], network.roll(theta)
    with np.errstate(all="ignore"):
        z, a = forward(network, thetas, objective.x)
        deltas = backward(network, thetas, z, a, objective.y, objective.class_weights)
        Deltas = accumulate(deltas, a)
        D = objective.average_and_penalize(Deltas, objective.m, theta)
        new_theta, _ = gradient_descent(theta, D, None, alpha)

        no_data = [np.zeros_like(Delta) for Delta in Deltas]
        penalty = objective.average_and_penalize(no_data, objective.m, theta)
        require_finite(objective.cost(theta), D)
        return Trace(
            objective,
            alpha,
            Theta=dict(enumerate(thetas, 1)),
            z=dict(enumerate(z, 2)),
            a=dict(enumerate(a, 1)),
            h=output.h(z[-1]),
            loss=output.loss(z[-1], objective.y),
            delta=dict(enumerate(deltas, 2)),
            Delta=dict(enumerate(Deltas, 1)),
            penalty=dict(enumerate(network.roll(penalty), 1)),
            D=dict(enumerate(network.roll(D), 1)),
            new_Theta=dict(enumerate(network.roll(new_theta), 1)),
            new_theta=new_theta,
            cost=float(objective.cost(theta)),
            penalty_cost=float(objective.penalty(theta)),
            new_cost=float(objective.cost(new_theta)),
        )


def require_finite(cost: Array, gradient: Array) -> None:
    if not (np.isfinite(cost) and np.abs(gradient).max() < 1e150):
        raise InputError("weights_overflow", "the cost or its gradient overflows at these weights")


def steps(network: Network) -> list[TraceStep]:
    L = len(network.sizes)
    forwards = [TraceStep(kind, layer) for layer in range(2, L) for kind in _HIDDEN_LAYER]
    backwards = range(L - 1, 0, -1)
    return [
        TraceStep("input", 1),
        *forwards,
        TraceStep("z", L),
        TraceStep("h", L),
        TraceStep("loss", L),
        TraceStep("output_delta", L),
        *(TraceStep("delta", layer) for layer in backwards[:-1]),
        *(TraceStep(kind, layer) for kind in _EACH_THETA for layer in backwards),
        TraceStep("J", L),
    ]


_HIDDEN_LAYER: tuple[Quantity, ...] = ("z", "a")
_EACH_THETA: tuple[Quantity, ...] = ("Delta", "D", "update")
