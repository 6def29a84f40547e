"""A run as a stand-alone NumPy script, with only the code that this run needs."""

from pprint import pformat
from textwrap import indent

import numpy as np

from ...data.features import chosen_columns
from ...model.initialization import SMALL
from ...training import lbfgs, optimizers
from ...training.run import SCORES, Run
from ..tables.numbers import as_text
from . import script_parts as parts


def numpy_script(run: Run) -> str:
    """Users' names appear only as quoted strings, and the data only as numbers."""
    model = run.experiment.model
    h, loss, delta = parts.OUTPUTS[run.network.output]
    g, slope = parts.ACTIVATIONS[model.activation]
    main, trainer = _main(run), _trainer(run)
    pieces = [
        _opening(run),
        parts.HIDDEN.format(g=g, slope=slope) if model.hidden else "",
        parts.MODEL.format(h=h, loss=loss),
        (parts.NETWORK_PASS if model.hidden else parts.LINEAR_PASS).format(delta=delta),
        _start(run) if "start()" in trainer else "",
        trainer,
        parts.SCALING if "mean_and_scale" in main + trainer else "",
        main,
        _closing(run),
    ]
    return "\n".join(filter(None, pieces))


def _opening(run: Run) -> str:
    experiment = run.experiment
    model, training = experiment.model, experiment.training
    settings = [
        f"SIZES = {list(run.network.sizes)}  # units in each layer",
        "SHAPES = [(units, inputs + 1) for inputs, units in zip(SIZES, SIZES[1:])]",
        f"EPOCHS = {run.epoch}",
    ]
    if _has_schedule(run):
        phases = [(phase.until, phase.learning_rate, phase.l2) for phase in training.earlier]
        settings.append("# Changes made during the run: (last epoch, alpha, lambda).")
        last = f"(np.inf, {training.learning_rate}, {model.l2})"
        settings.append(f"SCHEDULE = [{', '.join(map(str, phases))}, {last}]")
    else:
        alpha, l2 = experiment.rates_at(run.epoch)
        settings += [f"ALPHA = {alpha}"] * (training.optimizer in parts.STEPS) + [f"LAMBDA = {l2}"]
    optional = {
        f"LAMBDA_1 = {model.l1}": model.l1,
        f"BATCH_SIZE = {training.batch_size}": _has_batches(run),
        f"DEGREE = {experiment.features.degree}": experiment.features.degree > 1,
        f"SEED = {training.seed}": model.hidden or _has_batches(run),
    }
    settings += [line for line, is_needed in optional.items() if is_needed]
    settings.append(f"DTYPE = np.{run.theta.dtype}")
    settings.append("SHOW_TEST = False  # look at the test set once, when all else is settled")

    last_scores = dict(zip(SCORES, run.scores[-1], strict=True))
    names = ["epoch", "train_cost", "train_error", "validation_cost", "validation_error"]
    shown = [
        f"    {name} {last_scores[name]:.6g}" for name in names if not np.isnan(last_scores[name])
    ]
    imports = "from itertools import combinations_with_replacement\n\n"
    return parts.OPENING.format(
        shown="\n".join(shown),
        imports=imports if experiment.features.degree > 1 else "",
        settings="\n".join(settings),
    )


def _has_schedule(run: Run) -> bool:
    training = run.experiment.training
    return bool(training.earlier) and training.optimizer != "normal_equation"


def _has_batches(run: Run) -> bool:
    training = run.experiment.training
    is_smaller = (training.batch_size or np.inf) < len(run.split.train)
    return is_smaller and training.optimizer in parts.STEPS


def _start(run: Run) -> str:
    model = run.experiment.model
    if model.init == "zeros" or not model.hidden:
        return parts.ZERO_START
    if model.init == "small":
        return parts.RANDOM_START.format(draw=parts.UNIFORM_DRAW.format(small=SMALL))
    fan = "columns - 1" if model.init == "he" else "columns - 1 + units"
    return parts.RANDOM_START.format(draw=parts.NORMAL_DRAW.format(fan=fan))


def _trainer(run: Run) -> str:
    optimizer, has_l1 = run.experiment.training.optimizer, run.experiment.model.l1 > 0
    if optimizer == "normal_equation":
        return parts.NORMAL_EQUATION if run.epoch else "\ndef train(x, y):\n    return start()\n"
    if optimizer == "lbfgs":
        scheduled = "next(value for until, _, value in SCHEDULE if epoch <= until)"
        code = parts.LBFGS.format(
            lam=scheduled if _has_schedule(run) else "LAMBDA",
            backtracks=lbfgs.MAX_BACKTRACKS,
            memory=lbfgs.MEMORY,
        )
        return "".join(line for line in code.splitlines(True) if has_l1 or "# L1" not in line)

    alpha, lam = ("alpha", "lam") if _has_schedule(run) else ("ALPHA", "LAMBDA")
    state, update = parts.STEPS[optimizer]
    step = [
        parts.GRADIENT.format(batch="*batch" if _has_batches(run) else "x, y", lam=lam),
        *[parts.L1_GRADIENT] * has_l1,
        update.format(
            alpha=alpha,
            momentum=optimizers.MOMENTUM,
            beta_1=optimizers.BETA_1,
            beta_2=optimizers.BETA_2,
            epsilon=optimizers.EPSILON,
        ),
    ]
    return parts.DESCENT.format(
        state=state,
        schedule=parts.SCHEDULE if _has_schedule(run) else "",
        batches=parts.BATCHES if _has_batches(run) else "",
        step=indent("\n".join(step), " " * (12 if _has_batches(run) else 8)),
    )


def _main(run: Run) -> str:
    settings, data, units = run.experiment.features, run.dataset, run.network.sizes[-1]
    prepare = [parts.FILL] if np.isnan(data.X).any() else []
    prepare.append(parts.POLYNOMIAL if settings.degree > 1 else "features = X.T")
    prepare += [parts.SINES] * settings.sines + [parts.STANDARDIZE] * settings.standardize
    cost_scale, error = "", "2 * cost"
    if data.is_classification and units == 1:
        prepare.append("y = target[None, :]")
        error = "np.mean((z[0] >= 0) != target[rows])"
    elif data.is_classification:
        prepare.append("y = target == np.arange(len(CLASSES))[:, None]")
        error = "np.mean(z.argmax(axis=0) != target[rows])"
    elif run.experiment.model.hidden:
        prepare.append(parts.STANDARDIZE_TARGET)
        cost_scale = " * y_scale.item() ** 2"
    else:
        prepare.append("y = target[None, :]")
    return parts.MAIN.format(
        prepare=indent("\n".join(prepare), "    "), cost_scale=cost_scale, error=error
    )


def _closing(run: Run) -> str:
    data = run.dataset
    columns = list(chosen_columns(run.experiment.features, data.X.shape[1]))
    names = [
        f"INPUTS = {pformat([data.feature_names[j] for j in columns], width=88, compact=True)}",
        f"TARGET = {data.target_name!r}",
    ]
    target = data.y
    if data.is_classification:
        target = np.searchsorted(data.classes, data.y)
        classes = pformat(data.classes.tolist(), width=88, compact=True)
        names.append(f"CLASSES = {classes}  # a target is a position in this list")
    part = np.repeat(range(len(run.split)), [len(members) for members in run.split])
    order = np.concatenate(run.split)
    table = np.column_stack([part, target[order], data.X[order][:, columns]])
    rows = (",".join(as_text(value) or "nan" for value in row.tolist()) for row in table)
    return parts.CLOSING.format(names="\n".join(names), rows="\n".join(rows))
