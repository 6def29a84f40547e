"""The variables of a .mat file, listed before any is loaded so that their sizes can be checked."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...errors import InputError
from .matlab_structure import check_structure

# How the files begin. SciPy reads the first kind only.
SIGNATURES = (b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT", b"# Created by Octave", b"Octave-1-")
_NUMERIC = ("double", "single", "int", "uint", "logical", "sparse")


class Variable(NamedTuple):
    name: str
    shape: tuple[int, ...]
    is_matrix: bool  # of numbers, and not empty


@contextmanager
def guarded(content: bytes) -> Iterator[None]:
    """Around all reading of `content`."""
    if content.startswith(SIGNATURES[1:]):
        raise InputError("matlab_version", "save the file again with: save -v7 data.mat X y")
    try:
        yield
    except InputError:
        raise
    except Exception as cause:  # SciPy raises half a dozen kinds of error for a damaged file
        raise InputError("damaged_matlab", f"the .mat file is damaged: {cause}") from None


def variables(content: bytes, most_numbers: int) -> list[Variable]:
    from scipy import io as matlab

    check_structure(content, 9 * most_numbers)
    return [
        Variable(name, shape, kind.startswith(_NUMERIC) and len(shape) == 2 and prod(shape) != 0)
        for name, shape, kind in matlab.whosmat(io.BytesIO(content))
    ]


def load_matrices(content: bytes, names: Sequence[str]) -> list[Array]:
    from scipy import io as matlab
    from scipy import sparse

    loaded = matlab.loadmat(io.BytesIO(content), variable_names=names, spmatrix=False)
    for name in names:
        if np.iscomplexobj(loaded[name]):
            raise InputError("not_numbers", f"{name} holds complex numbers", name=name)
        if sparse.issparse(loaded[name]):
            loaded[name].check_format(full_check=True)
            loaded[name] = loaded[name].toarray()
    return [np.asarray(loaded[name], dtype=float) for name in names]
