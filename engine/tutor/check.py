"""`engine.check_code`. It runs what it is given, so nothing in the app may call it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .result import CodeCheck


def check_code(
    function: Callable[..., Any],
    model: str,
    *,
    first_label: int | None = None,
    language: str = "en",
) -> "CodeCheck":
    """Check your own cost and gradient on a small problem, and name the likely slip.

    function      returns (J, grad) from (theta, X, y, lambda_), with X's column of ones in place.
                  For a network, from (nn_params, input_layer_size, hidden_layer_size, num_labels,
                  X, y, lambda_), with no column of ones
    model         "linear", "logistic" or "network"
    first_label   0 or 1: where the labels of your network's data start. By default either passes
    language      of the display: "en" or "zh"

    >>> def cost(theta, X, y, lambda_):
    ...     error, m = X @ theta - y, len(y)
    ...     J = (error @ error + lambda_ * theta[1:] @ theta[1:]) / (2 * m)
    ...     return J, (X.T @ error + lambda_ * theta) / m
    >>> result = engine.check_code(cost, model="linear")
    >>> result.ok, result.slip, result.wrong_entries
    (False, 'bias_penalized', [0])
    """
    from .judging import judge  # here, so that `import engine` does not pay for it

    return judge(function, model, first_label, language)
