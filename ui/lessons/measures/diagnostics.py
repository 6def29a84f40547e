"""The figures of the three diagnostic pages. These are the pages' own jobs, so each runs once."""

from engine.data.named import load
from engine.diagnostics import selection
from engine.diagnostics.baseline import find_baseline
from engine.diagnostics.curves import sweep_sizes, usual_sizes
from engine.diagnostics.decomposition import decompose
from engine.diagnostics.diagnosis import diagnose_study, tolerance
from engine.diagnostics.parameters import current_value, simplest_first, usual_values, with_value
from engine.diagnostics.ranking import try_remedies
from engine.diagnostics.reading import best_value, more_data_outlook, summarize
from engine.diagnostics.resampling import Estimate
from engine.diagnostics.study import Measure, Study, make_study
from engine.experiment import Experiment

from ...diagnostics import complexity, decomposition
from ...diagnostics.jobs import Job
from ...diagnostics.wording import amount
from ..controls import Controls
from ..lesson import Setup
from .figure import Figure, Figures, code, exact, real


def measure(setup: Setup) -> Figures:
    view = VIEWS.get(setup.controls.bias_tab if setup.page == "bias_variance" else setup.page)
    return view(_study(setup.experiment, setup.controls), setup.controls) if view else {}


def _study(experiment: Experiment, controls: Controls) -> Study:
    data = load(experiment.data)
    return make_study(experiment, data, controls.sweep_folds, controls.sweep_converge)


def _errors(measure: Measure, **values: float) -> Figures:
    scale = 100 if measure == "error" else 1
    return {name: Figure(scale * float(v), amount(v, measure)) for name, v in values.items()}


def _learning_curve(study: Study, controls: Controls) -> Figures:
    sizes = usual_sizes(study)
    curve = Job(sweep_sizes, study, (sizes,)).run()
    summary = summarize(curve.table, "size", study.measure)
    baseline = Job(find_baseline, study, (study.measure,)).run()
    baseline = baseline.or_model(Estimate.exactly(summary.validation.iloc[-1]))
    outlook = more_data_outlook(summary, baseline, tolerance(study, baseline.level.value))
    figures = {"prospect": code(outlook.prospect), "size": exact(sizes[-1])}
    return (figures | {"first_size": exact(sizes[0])}) | _errors(
        study.measure,
        baseline=baseline.level.value,
        first_train=summary.train.iloc[0],
        first_validation=summary.validation.iloc[0],
        train=summary.train.iloc[-1],
        validation=summary.validation.iloc[-1],
    )


def _curve(study: Study, controls: Controls, measure: Measure) -> Figures:
    parameter = controls.sweep_parameter
    summary = summarize(complexity.sweep(study, parameter)[0].run().table, "value", measure)
    simplest, *_, flexible = 2 * simplest_first(parameter, list(summary.index))
    figures: Figures = {}
    values = {"best": best_value(summary, parameter), "simplest": simplest, "flexible": flexible}
    for name, value in values.items():
        if value is not None:
            errors = {f"{name}_{part}": summary[part][value] for part in ("train", "validation")}
            figures |= {name: exact(value)} | _errors(measure, **errors)
    return figures


def _complexity(study: Study, controls: Controls) -> Figures:
    measure = controls.curve_measure if study.dataset.is_classification else "cost"
    return _curve(study, controls, measure)


def _decomposition(study: Study, controls: Controls) -> Figures:
    """At the experiment's own value of the setting that varies."""
    parameter, values = controls.sweep_parameter, usual_values(study, controls.sweep_parameter)
    plain = complexity.regardless_of(study, parameter)
    variants = [with_value(plain.experiment, parameter, value) for value in values]
    arguments = variants, controls.decomposition_repeats, decomposition.POINTS
    results = dict(zip(values, Job(decompose, plain, arguments).run(), strict=True))
    current = current_value(study.experiment, parameter)
    terms = ("bias_squared", "variance", "noise", "total") if current in results else ()
    return {term: real(getattr(results[current or 0], term)) for term in terms}


def _selection(study: Study, controls: Controls) -> Figures:
    parameter, scheme = controls.sweep_parameter, controls.selection_scheme
    whole = _study(selection.with_scheme(study.experiment, scheme), controls)
    study = selection.choosing_study(whole, scheme)
    figures = _curve(study, controls, study.measure)
    if "best" not in figures:
        return figures
    chosen = with_value(study.experiment, parameter, float(figures["best"].value))
    test = Job(selection.unseal, study.of(chosen), (chosen, controls.selection_refit)).run().error
    plain, values = complexity.regardless_of(whole, parameter), usual_values(whole, parameter)
    splits = Job(selection.optimism, plain, (parameter, values)).run()
    return figures | _errors(
        study.measure,
        test=test.value,
        test_low=test.interval()[0],
        test_high=test.interval()[1],
        peeked=splits.peeked.mean(),
        untouched=splits.untouched.mean(),
    )


def _diagnosis(study: Study, controls: Controls) -> Figures:
    diagnosis = Job(diagnose_study, study, (None,)).run()
    attempts = Job(try_remedies, study, (diagnosis,)).run()
    best = next((a.remedy for a in attempts if a.finding in ("helps", "stable")), "none")
    return (
        {"verdict": code(diagnosis.verdict), "best_remedy": code(best)}
        | {attempt.remedy: code(attempt.finding) for attempt in attempts}
        | _errors(
            study.measure,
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
