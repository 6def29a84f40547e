"""The course's symbols as plain text, for labels that cannot hold TeX."""

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SYMBOLS = {"delta": "δ", "output_delta": "δ", "Delta": "Δ", "update": "Θ", "input": "a"}


def symbol(kind: str, layer: int) -> str:
    """What a step computes, such as δ⁽³⁾."""
    plain = {"h": "h", "loss": "ℓ", "J": "J"}
    return plain.get(kind) or f"{_SYMBOLS.get(kind, kind)}⁽{str(layer).translate(_SUPERSCRIPTS)}⁾"


def theta(layer: int) -> str:
    return symbol("update", layer)


def weight(layer: int, i: int, j: int) -> str:
    return f"{theta(layer)}[{i}, {j}]"
