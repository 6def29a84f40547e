"""Why networks: the weights of polynomial regression against those of one hidden layer."""

from ..data.features import polynomial_count


def network_weights(inputs: int, hidden: int) -> int:
    """Θ⁽¹⁾ is hidden × (inputs + 1), and Θ⁽²⁾ is 1 × (hidden + 1)."""
    return hidden * (inputs + 1) + hidden + 1


def break_even(degree: int, hidden: int) -> int:
    """The fewest inputs at which the polynomial, of degree 2 or more, is the larger."""
    inputs = 1
    while polynomial_count(inputs, degree) <= network_weights(inputs, hidden):
        inputs += 1
    return inputs
