import numpy as np
import pytest
from sklearn.datasets import make_classification, make_regression
from sklearn.kernel_ridge import KernelRidge

from engine import Dataset, Experiment
from engine.advice.judge import references
from engine.advice.judge.cross_validation import plan_cross_validation
from engine.advice.verdict.remedies import polynomial_terms
from engine.data.splits import Fold


def test_kernel_ridge_agrees_with_scikit_learn():
    X, y = make_regression(90, 4, noise=5, random_state=0)
    fold = Fold(np.arange(60), np.arange(60, 90))
    found = references.reference_predictions(Dataset(X, y, task="regression"), fold, lambda _: None)
    ours = [h[:, 0] for family, h in found if family == "kernel"]

    scaled, mean = (X - X[:60].mean(0)) / X[:60].std(0, ddof=1), y[:60].mean()
    theirs = [
        KernelRidge(alpha=penalty, kernel="rbf", gamma=sharpness / 4)
        .fit(scaled[:60], y[:60] - mean)
        .predict(scaled[60:])
        + mean
        for sharpness in references.KERNEL_SHARPNESS
        for penalty in references.PENALTIES
    ]
    assert np.array(ours) == pytest.approx(np.array(theirs), abs=1e-6)


def test_only_a_linear_model_is_given_more_terms_than_rows():
    dataset = Dataset(*make_classification(200, 40, random_state=0))

    def options(hidden):
        experiment = Experiment(data={"name": "own"}, model={"hidden": hidden})
        return polynomial_terms(plan_cross_validation(experiment, dataset))

    assert options((8,)) == "too_many_terms"
    assert [one.features.degree for one in options(())] == [2]
