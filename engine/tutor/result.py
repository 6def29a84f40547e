"""What `check_code` found: codes and numbers, which `thetalab/figures/code_check.py` words."""

from dataclasses import dataclass

import numpy as np

from ..on_demand import on_demand
from .calling import CallStyle, CodeCall


@dataclass(frozen=True, eq=False)
class CodeCheck:
    model: str
    style: CallStyle  # how the function was called
    evidence: tuple[CodeCall, ...]  # a call without the penalty, then one with it
    cost_slip: str | None  # None if J is right
    gradient_slip: str | None
    language: str

    @property
    def ok(self) -> bool:
        return self.slip is None

    @property
    def slip(self) -> str | None:
        """The one to mend first."""
        return next(iter(self.slips), None)

    @property
    def slips(self) -> list[str]:
        """J and the gradient may each have their own."""
        found = [slip for slip in (self.cost_slip, self.gradient_slip) if slip]
        if self.error is not None:
            is_from_a_label = "labels_off_by_one" in found
            return ["labels_off_by_one", "exception"] if is_from_a_label else ["exception"]
        if found == ["penalty_not_in_cost", "penalty_not_in_gradient"]:
            found = ["no_penalty"]
        found.sort(key=lambda slip: (slip != "wrong_shape", slip != "unknown"))
        if changed := {name for call in self.evidence for name in call.changed}:
            # The change may itself be why the numbers are wrong.
            found = [slip for slip in found if slip != "unknown"]
            found.insert(0, "changes_theta" if "theta" in changed else "changes_data")
        return list(dict.fromkeys(found))

    @property
    def cost_ok(self) -> bool:
        return all(call.cost_ok for call in self.evidence)

    @property
    def gradient_ok(self) -> bool:
        return not self.wrong_entries

    @property
    def wrong_entries(self) -> list[int]:
        """Indices into the student's own gradient. All of them, if it gave none that fits θ."""
        right = np.all([call.right_entries for call in self.evidence], axis=0)
        return np.flatnonzero(~right).tolist()

    @property
    def error(self) -> Exception | None:
        """What the student's code raised, with a traceback that starts in their function."""
        return next((call.error for call in self.evidence if call.error is not None), None)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return on_demand("code_check").describe(self)
