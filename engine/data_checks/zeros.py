"""Finds zeros that stand for "not measured", as opposed to true zeros.

A count or a rainfall runs down to zero. A blood pressure does not: its zeros stand alone, far below
every real reading. Values cannot settle every case, since a house with no garage looks just like a
patient with no reading. So a column's name can add to the evidence of its values, or overrule it.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset
from .findings import Zeros

FEWEST_VALUES = 10  # other than zero: flags, ratings and codes have fewer
STEPS_APART = 3  # from zero to the lowest reading, in steps between the lowest readings
# The readings' 5th percentile as a share of their median, and the largest share of zeros:
FAR, FEW = 0.6, 1 / 3  # when the values are the only evidence
APART, MANY = 0.25, 0.6  # when the name or another column is evidence too
FEWEST_ZEROS = 3  # when the values are the only evidence
TOGETHER = 0.9  # of another column's unmeasured rows are zero here too

_NEVER_ZERO = re.compile(
    r"chol(?!ar)|gluc|insulin|pressure|bmi|skin|height|weight|pulse|heart.?rate|price"
    r"|(^|[^a-z]|rest|resting|sys|dia|[sd])bps?$|(^|[^a-z])age$"
    r"|胆固醇|血糖|血压|收缩压|舒张压|胰岛素|心率|身高|体重|年龄|价"
)
_CAN_BE_NONE = re.compile(
    r"count|num|total|amount|hour|minute|day|time|rain|snow|precip|gain|loss|diff|change|range"
    r"|balance|income|wage|salary|earn|pay|bonus|spen[dt]|sale|cost|fee|tax|loan|debt|mortgage"
    r"|dose|area|garage|basement|score|log|次|数量|人数|量$|额|时长|收入|工资|奖金|费|面积|成绩|得分"
)


def zeros(columns: Iterable[tuple[str, Array]], rows: Array, dataset: Dataset) -> Iterator[Zeros]:
    """Each of the dataset's `columns` comes with its values in `rows`. Most zeros first."""
    # A feature named differently from its column is a logarithm, so its zeros are really ones.
    as_written = {*dataset.feature_names, dataset.target_name}
    apart = {name: x for name, x in columns if name in as_written and _stand_apart(name, x)}
    sure = [name for name, x in apart.items() if _NEVER_ZERO.search(name.lower()) or _are_far(x)]
    # A patient who missed one test often missed others.
    unmeasured = [gaps for name in sure if (gaps := apart[name] == 0).sum() >= FEWEST_ZEROS]
    for name, x in sorted(apart.items(), key=lambda pair: -(pair[1] == 0).sum()):
        if name in sure or any((x[each] == 0).mean() >= TOGETHER for each in unmeasured):
            positions, rest = tuple(rows[x == 0].tolist()), x[x > 0]
            in_target = name == dataset.target_column
            yield Zeros(name, in_target, positions, len(x), float(rest.min()), float(rest.max()))


def _stand_apart(name: str, x: Array) -> bool:
    if (x < 0).any() or not 0 < (x == 0).mean() <= MANY or _CAN_BE_NONE.search(name.lower()):
        return False
    lowest = np.unique(x[x > 0])[:FEWEST_VALUES]
    if len(lowest) < FEWEST_VALUES:
        return False
    return bool(lowest[0] >= STEPS_APART * np.median(np.diff(lowest)) and _low_share(x) >= APART)


def _are_far(x: Array) -> bool:
    is_scale = np.nanmax(x) in (1, 10, 100)  # such as marks, of which zero is the lowest
    return bool(
        FEWEST_ZEROS <= (x == 0).sum() <= FEW * len(x) and _low_share(x) >= FAR and not is_scale
    )


def _low_share(x: Array) -> float:
    low, middle = np.quantile(x[x > 0], [0.05, 0.5])
    return float(low / middle)
