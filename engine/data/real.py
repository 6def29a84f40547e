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

    if name == "diabetes":
        raw = datasets.load_diabetes(scaled=False)
        return Dataset(
            raw.data,
            raw.target,
            "regression",
            feature_names=raw.feature_names,
            target_name="progression",
        )
    raw = getattr(datasets, f"load_{name}")()
    return Dataset(
        raw.data,
        np.asarray(raw.target_names)[raw.target],
        "classification",
        feature_names=None if name == "digits" else raw.feature_names,
        target_name=_TARGETS[name],
        image_order="C" if name == "digits" else None,
    )
