"""The figures of the three diagnostic pages. These are the pages' own jobs, so each runs once."""

from engine.data.named import load
from engine.diagnostics import selection
from engine.diagnostics.baseline import find_baseline
from engine.diagnostics.cross_validation import CrossValidation, Measure, plan_cross_validation
from engine.diagnostics.curve_summary import best_value, more_data_outlook, summarize
from engine.diagnostics.curves import sweep_sizes, usual_sizes
from engine.diagnostics.decomposition import decompose
from engine.diagnostics.diagnosis import diagnose_folds, tolerance
from engine.diagnostics.parameters import current_value, simplest_first, usual_values, with_value
from engine.diagnostics.ranking import try_remedies
from engine.diagnostics.resampling import Estimate
from engine.experiment import Experiment

from ...diagnostics import complexity, decomposition
from ...diagnostics.jobs import Job
from ...diagnostics.wording import amount
from ..controls import Controls
from ..lesson import Setup
from .figure import Figure, Figures, code, exact, real


def measure(setup: Setup) -> Figures:
    view = VIEWS.get(setup.controls.bias_tab if setup.page == "bias_variance" else setup.page)
    return view(_cross_validation(setup.experiment, setup.controls), setup.controls) if view else {}


def _cross_validation(experiment: Experiment, controls: Controls) -> CrossValidation:
    data = load(experiment.data)
    return plan_cross_validation(experiment, data, controls.sweep_folds, controls.sweep_converge)


def _errors(measure: Measure, **values: float) -> Figures:
    scale = 100 if measure == "error" else 1
    return {name: Figure(scale * float(v), amount(v, measure)) for name, v in values.items()}


def _learning_curve(cv: CrossValidation, controls: Controls) -> Figures:
    sizes = usual_sizes(cv)
    curve = Job(sweep_sizes, cv, (sizes,)).run()
    summary = summarize(curve.table, "size", cv.measure)
    baseline = Job(find_baseline, cv, (cv.measure,)).run()
    baseline = baseline.or_model(Estimate.exactly(summary.validation.iloc[-1]))
    outlook = more_data_outlook(summary, baseline, tolerance(cv, baseline.level.value))
    figures = {"prospect": code(outlook.prospect), "size": exact(sizes[-1])}
    return (figures | {"first_size": exact(sizes[0])}) | _errors(
        cv.measure,
        baseline=baseline.level.value,
        first_train=summary.train.iloc[0],
        first_validation=summary.validation.iloc[0],
        train=summary.train.iloc[-1],
        validation=summary.validation.iloc[-1],
    )


def _curve(cv: CrossValidation, controls: Controls, measure: Measure) -> Figures:
    parameter = controls.sweep_parameter
    summary = summarize(complexity.sweep(cv, parameter)[0].run().table, "value", measure)
    simplest, *_, flexible = 2 * simplest_first(parameter, list(summary.index))
    figures: Figures = {}
    values = {"best": best_value(summary, parameter), "simplest": simplest, "flexible": flexible}
    for name, value in values.items():
        if value is not None:
            errors = {f"{name}_{part}": summary[part][value] for part in ("train", "validation")}
            figures |= {name: exact(value)} | _errors(measure, **errors)
    return figures


def _complexity(cv: CrossValidation, controls: Controls) -> Figures:
    measure = controls.curve_measure if cv.dataset.is_classification else "cost"
    return _curve(cv, controls, measure)


def _decomposition(cv: CrossValidation, controls: Controls) -> Figures:
    """At the experiment's own value of the setting that varies."""
    parameter, values = controls.sweep_parameter, usual_values(cv, controls.sweep_parameter)
    plain = complexity.regardless_of(cv, parameter)
    variants = [with_value(plain.experiment, parameter, value) for value in values]
    arguments = variants, controls.decomposition_repeats, decomposition.POINTS
    results = dict(zip(values, Job(decompose, plain, arguments).run(), strict=True))
    current = current_value(cv.experiment, parameter)
    terms = ("bias_squared", "variance", "noise", "total") if current in results else ()
    return {term: real(getattr(results[current or 0], term)) for term in terms}


def _selection(cv: CrossValidation, controls: Controls) -> Figures:
    parameter, scheme = controls.sweep_parameter, controls.selection_scheme
    whole = _cross_validation(selection.with_scheme(cv.experiment, scheme), controls)
    cv = selection.folds_to_choose_on(whole, scheme)
    figures = _curve(cv, controls, cv.measure)
    if "best" not in figures:
        return figures
    chosen = with_value(cv.experiment, parameter, float(figures["best"].value))
    test = Job(selection.unseal, cv.of(chosen), (chosen, controls.selection_refit)).run().error
    plain, values = complexity.regardless_of(whole, parameter), usual_values(whole, parameter)
    splits = Job(selection.optimism, plain, (parameter, values)).run()
    return figures | _errors(
        cv.measure,
        test=test.value,
        test_low=test.interval()[0],
        test_high=test.interval()[1],
        peeked=splits.peeked.mean(),
        untouched=splits.untouched.mean(),
    )


def _diagnosis(cv: CrossValidation, controls: Controls) -> Figures:
    diagnosis = Job(diagnose_folds, cv, (None,)).run()
    attempts = Job(try_remedies, cv, (diagnosis,)).run()
    best = next((a.remedy for a in attempts if a.finding in ("helps", "stable")), "none")
    return (
        {"verdict": code(diagnosis.verdict), "best_remedy": code(best)}
        | {attempt.remedy: code(attempt.finding) for attempt in attempts}
        | _errors(
            cv.measure,
            baseline=diagnosis.baseline.level.value,
            train=diagnosis.train.value,
            validation=diagnosis.validation.value,
            retrained=(diagnosis.retrained or diagnosis.train).value,
            **{f"with_{attempt.remedy}": attempt.error for attempt in attempts},
        )
    )


VIEWS = {
    "learning_curves": _learning_curve,
    "complexity": _complexity,
    "decomposition": _decomposition,
    "selection": _selection,
    "diagnose": _diagnosis,
}
