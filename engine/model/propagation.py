"""Forward propagation and backpropagation: the one pass that every model uses.

As in the course, an example is a column, so a layer's values for m examples are s_l × m.
Any array may have an extra leading axis, a stack of models; `@` then works on each in turn.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from .activations import ACTIVATIONS
from .class_weights import weighted_delta
from .network import Network
from .outputs import OUTPUTS


def with_bias(a: Array) -> Array:
    """[1; a]: the bias unit goes on top, as row 0."""
    biased = np.empty((*a.shape[:-2], a.shape[-2] + 1, a.shape[-1]), a.dtype)
    biased[..., 0, :] = 1
    biased[..., 1:, :] = a
    return biased


def forward(network: Network, thetas: Sequence[Array], x: Array) -> tuple[list[Array], list[Array]]:
    """z⁽ˡ⁺¹⁾ = Θ⁽ˡ⁾ [1; a⁽ˡ⁾]  and  a⁽ˡ⁺¹⁾ = g(z⁽ˡ⁺¹⁾), starting from a⁽¹⁾ = x.

    Returns z⁽²⁾ … z⁽ᴸ⁾ and a⁽¹⁾ … a⁽ᴸ⁻¹⁾. x and every a carry their bias unit.
    """
    g = ACTIVATIONS[network.activation].g
    a = [x]
    z = [thetas[0] @ x]
    for theta in thetas[1:]:
        a.append(with_bias(g(z[-1])))
        z.append(theta @ a[-1])
    return z, a


def hypothesis(network: Network, thetas: Sequence[Array], x: Array) -> Array:
    """h = a⁽ᴸ⁾, K × m."""
    z, _ = forward(network, thetas, x)
    return OUTPUTS[network.output].h(z[-1])


def backward(
    network: Network,
    thetas: Sequence[Array],
    z: list[Array],
    a: list[Array],
    y: Array,
    class_weights: Array | None = None,
) -> list[Array]:
    """δ⁽ˡ⁾ = (Θ⁽ˡ⁾ without column 0)ᵀ δ⁽ˡ⁺¹⁾ ⊙ g′(z⁽ˡ⁾), starting from the output's own δ⁽ᴸ⁾.

    Returns δ⁽²⁾ … δ⁽ᴸ⁾. A weight on an example's loss is the same weight on its δ⁽ᴸ⁾.
    """
    output, slope = OUTPUTS[network.output], ACTIVATIONS[network.activation].slope
    deltas = [weighted_delta(output.delta(output.h(z[-1]), y), y, class_weights)]
    for layer in range(len(thetas) - 1, 0, -1):
        delta = _product(thetas[layer][..., 1:].mT, deltas[0])
        delta *= slope(a[layer][..., 1:, :])
        deltas.insert(0, delta)
    return deltas


def accumulate(deltas: list[Array], a: list[Array]) -> list[Array]:
    """Δ⁽ˡ⁾ = Σ over examples of δ⁽ˡ⁺¹⁾ [1; a⁽ˡ⁾]ᵀ. The matrix product does the sum."""
    return [delta @ a_l.mT for delta, a_l in zip(deltas, a, strict=True)]


def _product(left: Array, right: Array) -> Array:
    """left @ right. A column times a row is the same by `*`, which NumPy does much faster."""
    return left * right if left.shape[-1] == 1 else left @ right
