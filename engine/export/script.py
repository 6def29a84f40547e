"""A run as a stand-alone NumPy script, made of the engine's own source."""

import inspect
import re
from pprint import pformat
from typing import Any

import numpy as np

from ..data.features import chosen_columns
from ..files.tables.numbers import as_text
from ..measures import positive_class
from ..training.run import SCORES, Run
from ..training.target_scale import scales_to_target
from . import script_main
from .excerpt import excerpt

OPENING = '''\
"""Trains a model that was set up in Theta Lab. It needs only NumPy 2, and holds its own data.

The settings come first, then the parts of Theta Lab's engine that they use. Start at `main`.
Theta Lab showed:
{shown}
"""'''


def numpy_script(run: Run) -> str:
    """Users' names appear only as quoted strings, and the data only as numbers."""
    values = {name: pformat(value, width=88, compact=True) for name, value in _values(run).items()}
    values["DATA"] = f'"""\n{_rows(run)}\n"""'
    template = re.findall(
        r"^([A-Z_1]+)\b.*?(  # .*)?$", inspect.getsource(script_main), re.MULTILINE
    )
    *settings, data = (
        f"{name} = {values[name]}{comment}" for name, comment in template if name in values
    )

    optimizer = run.experiment.training.optimizer
    kept = {"ACTIVATIONS": run.network.activation, "OUTPUTS": run.network.output}
    kept |= {"LOOPS": optimizer, "OPTIMIZERS": optimizer}
    kept["PLANS"] = "untouched" if values["EDITS"] == "[]" else "edited"
    pieces = excerpt(script_main, "main", kept, set(values)).values()
    imports = sorted(piece for piece in pieces if piece.startswith(("import ", "from ")))
    definitions = [piece for piece in pieces if piece not in imports]

    last = run.scores[-1]
    shown = [name for name in SCORES if name != "objective" and not np.isnan(last[name])]
    opening = OPENING.format(shown="\n".join(f"    {name} {last[name]:.6g}" for name in shown))
    top = "\n\n".join([opening, "\n".join(imports), "\n".join(settings)])
    return "\n\n\n".join([top, *definitions, data, 'if __name__ == "__main__":\n    main()\n'])


def _values(run: Run) -> dict[str, Any]:
    experiment, data = run.experiment, run.dataset
    features, model, training = experiment.features, experiment.model, experiment.training
    ends = [phase.until for phase in training.earlier if phase.until < run.epoch] + [run.epoch]
    return {
        "SIZES": list(run.network.sizes),
        "ACTIVATION": model.activation,
        "OUTPUT": run.network.output,
        "INIT": model.init,
        "OPTIMIZER": training.optimizer,
        "SCHEDULE": [(end, *experiment.rates_at(end)) for end in ends],
        "EDITS": [tuple(edit) for edit in training.edits if edit.epoch <= run.epoch],
        "LAMBDA_1": model.l1,
        "CLASS_WEIGHTS": "equal" if run.class_weights is None else "balanced",
        "THRESHOLD": experiment.scoring.threshold,
        "POSITIVE": positive_class(data) if data.is_classification else 1,
        "BATCH_SIZE": training.batch_size,
        "SEED": training.seed,
        "SCALE_TO_TARGET": scales_to_target(run.network, training),
        "DEGREE": features.degree,
        "SINES": features.sines,
        "STANDARDIZE": features.standardize,
        "DTYPE": run.theta.dtype.name,
        "SHOW_TEST": False,
        "INPUTS": [data.feature_names[j] for j in chosen_columns(features, data.X.shape[1])],
        "TARGET": data.target_name,
        "CLASSES": data.classes.tolist(),
    }


def _rows(run: Run) -> str:
    data, order = run.dataset, np.concatenate(run.split)
    columns = list(chosen_columns(run.experiment.features, data.X.shape[1]))
    target = data.class_index if data.is_classification else data.y
    part = np.repeat(range(len(run.split)), [len(members) for members in run.split])
    table = np.column_stack([part, target[order], data.X[order][:, columns]])
    return "\n".join(",".join(as_text(value) or "nan" for value in row.tolist()) for row in table)
