"""The real data sets that scikit-learn ships, so none needs a network."""

from functools import cache

import numpy as np

from .dataset import Dataset

CREDITS = {
    "iris": "E. Anderson; R. A. Fisher (1936)",
    "wine": "M. Forina et al., PARVUS; UCI Machine Learning Repository",
    "breast_cancer": "W. H. Wolberg, W. N. Street, O. L. Mangasarian (1995); UCI",
    "digits": "E. Alpaydin, C. Kaynak (1998); UCI Machine Learning Repository",
    "diabetes": "B. Efron, T. Hastie, I. Johnstone, R. Tibshirani (2004)",
}
_TARGETS = {"iris": "species", "wine": "cultivar", "breast_cancer": "diagnosis", "digits": "digit"}


@cache
def load_real(name: str) -> Dataset:
    from sklearn import datasets  # takes a second to import, and toy data does not need it

    is_number = name == "diabetes"
    raw = getattr(datasets, f"load_{name}")(**({"scaled": False} if is_number else {}))
    return Dataset(
        raw.data,
        raw.target if is_number else np.asarray(raw.target_names)[raw.target],
        "regression" if is_number else "classification",
        feature_names=None if name == "digits" else raw.feature_names,
        target_name="progression" if is_number else _TARGETS[name],
        image_order="C" if name == "digits" else None,
    )
