"""What the live view says of a failed run: its symptom at once, then its cause and a cure."""

from collections.abc import Callable

from engine.advice.runs import cures
from engine.advice.runs.explanation import Explanation, explain
from engine.advice.runs.symptoms import (
    Marks,
    RunSymptom,
    blown_up_by,
    dead_layer,
    find_symptom,
    symptom_of,
)
from engine.experiment import Experiment
from engine.training.run import Run, Trainer
from engine.training.snapshot import Snapshot

from ..core import compute
from ..core.text import number, percent, t


def symptom_notice(trainer: Trainer, snapshot: Snapshot, exploded: bool) -> dict[str, str] | None:
    """Cheap enough for every chunk. It claims no cause."""
    symptom = find_symptom(trainer, snapshot, exploded)
    return symptom and {"text": _symptom(symptom, trainer.dataset.is_classification)}


def explained_notice(
    run: Run, planned: int, cached: Callable[..., Explanation] = compute.cached
) -> tuple[dict[str, str], Experiment | None]:
    """For a run that ends at the playhead. The label is empty if there is no cure to offer."""
    symptom = symptom_of(run, planned)
    if symptom is None:
        return {"text": t("explained.healthy"), "label": ""}, None
    # A run that cannot go on is as far as it will ever get.
    is_over = run.status == "converged" or run.epoch >= planned
    experiment = run.experiment.changed(training={"epochs": planned if is_over else run.epoch})
    found = cached(explain, experiment, run.dataset, planned=planned)

    changes = t("change.and").join(_change(*change) for change in found.changes.items())
    sentences = _sentences(run, planned, symptom, found, changes)
    if found.sample:
        sentences.append(t("explained.sample", sample=found.sample, rows=len(run.split.train)))
    label = t("change.apply", changes=changes) if changes else t("change.restart")
    text = t("explained.space").join(sentences)
    return {"text": text, "label": label if found.cure else ""}, found.cure


def _sentences(
    run: Run, planned: int, symptom: RunSymptom, found: Explanation, changes: str
) -> list[str]:
    is_classification = run.dataset.is_classification
    if (epoch := blown_up_by(run)) is not None and symptom.code not in ("gap", "short"):
        opening = t("cause.blown_up", epoch=epoch)
    else:
        opening = _symptom(symptom, is_classification)
    if found.marks is None:
        return [opening, t("explained.unknown")]
    score = _score(found.marks, is_classification)
    if found.code == "unfinished":
        return [opening, t("explained.unfinished", epochs=planned, score=score)]
    if found.code == "too_simple":
        key = "explained.too_simple_as_well" if changes else "explained.too_simple"
        return [opening, t(key, changes=changes, score=score)]
    causes = _causes(run, planned, found.changes)
    if any(edit.epoch <= run.epoch for edit in run.experiment.training.edits):
        causes.append(t("player.cause_edits"))
    if not causes and run.experiment.training.earlier:
        alpha, l2 = run.experiment.training.learning_rate, run.experiment.model.l2
        causes = [t("cause.earlier", alpha=alpha, l2=l2)]
    return [opening, *causes, t("explained.cured", score=score)]


def _symptom(symptom: RunSymptom, is_classification: bool) -> str:
    marks, other = symptom.marks, symptom.other
    return t(
        f"symptom.{symptom.code}",
        cost=number(marks.train_cost),
        held_out=number(marks.validation_cost),
        other_cost=number(other.train_cost),
        score=_score(marks, is_classification),
        other_score=_score(other, is_classification),
    )


def _score(marks: Marks, is_classification: bool) -> str:
    """As the live view's tiles show it: on the cross-validation rows, if there are any."""
    part = "validation" if marks.has_held_out else "train"
    if is_classification:
        return t(f"explained.{part}_accuracy", value=percent(1 - marks.judged_error))
    return t(f"explained.{part}_rmse", value=number(marks.judged_error**0.5))


def _causes(run: Run, planned: int, changes: cures.NewSettings) -> list[str]:
    experiment = run.experiment.changed(training={"epochs": planned})
    causes = []
    if dead := dead_layer(run):
        layer, count = dead
        causes.append(
            t("cause.dead_relus", dead=count, units=run.network.sizes[layer], layer=layer)
        )
    for name, new in changes.items():
        old, key = cures.setting(experiment, name), name
        if name in ("learning_rate", "l2", "epochs"):
            key += "_high" if old > new else "_low"
        elif old in ("zeros", "linear"):
            key += f"_{old}"
        # A trial that was cut short blames nothing, and another optimiser needs its own α.
        if key == "epochs_high" or (name == "learning_rate" and "optimizer" in changes):
            continue
        causes.append(t(f"cause.{key}", old=_value(name, old)))
    return causes


def _change(name: str, value: object) -> str:
    return t(f"change.{name}", new=_value(name, value))


def _value(name: str, value: object) -> str:
    if isinstance(value, str):
        return t(f"control.{name}.{value}")
    return f"{value:g}" if isinstance(value, float) else str(value)
