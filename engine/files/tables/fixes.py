"""The change of recipe that answers each finding. Each is a rule, so it covers test rows too."""

import numpy as np

from ...arrays import Array
from ...data_checks.findings import DependentRows, Duplicates, Leak, Outliers, WildTestCells, Zeros
from .cleaning import UNBOUNDED, Bounds
from .source import OwnData, Source

Fixable = Duplicates | Leak | Outliers | Zeros | WildTestCells | DependentRows


def fixed(own: OwnData, finding: Fixable) -> Source:
    if isinstance(finding, DependentRows):
        return own.with_split(own.needed_splits()[0])
    source = own.with_choices_settled()
    recipe, inputs = source.recipe, [spec.name for spec in own.encoded.inputs]
    if isinstance(finding, Leak):
        return source.changed(inputs=[name for name in inputs if name != finding.column])
    if isinstance(finding, Duplicates):
        # The columns are named, so that leaving out an input later drops no more rows.
        return source.changed(distinct=[*inputs, own.encoded.dataset.target_column])
    columns = finding.cells if isinstance(finding, WildTestCells) else [finding]
    return source.changed(bounds=recipe.bounds | {c.column: _bounds(own, c) for c in columns})


def _bounds(own: OwnData, finding: Outliers | Zeros) -> Bounds:
    low, high = own.source.recipe.bounds.get(finding.column, UNBOUNDED)
    if isinstance(finding, Zeros):
        return 0, high
    written = as_written(own, finding)[2:]
    is_low = np.array(finding.values) < finding.low
    return max(written[is_low], default=low), min(written[~is_low], default=high)


def as_written(own: OwnData, finding: Outliers) -> Array:
    """`low`, `high` and then the wild values, in the user's units whatever the column's scale."""
    if finding.column not in own.source.recipe.log:
        return np.array([finding.low, finding.high, *finding.values])
    # From the table, since a bound must equal its value and exp(ln x) is not quite x.
    lines = own.encoded.lines[list(finding.positions)]
    wild = own.table.numbers(finding.column)[0][own.table.cells.index.get_indexer(lines)]
    return np.r_[np.exp([finding.low, finding.high]), wild]
