"""The pages' own controls that a lesson may set, by their keys in the session state."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from engine import limits
from engine.diagnostics.parameters import Parameter
from engine.diagnostics.selection import Scheme
from engine.experiment import ActivationName, Penalty, Section
from engine.inspection.checking import EPSILONS
from engine.inspection.planted_bugs import BUGS
from engine.model.gradient_check import EPSILON

from ..backprop import choices, hunt, outputs
from ..descent.descend import RACE_SHARES
from ..descent.why_networks import INPUTS
from ..diagnostics.decomposition import REPEATS
from ..diagnostics.header import FOLDS


def one_of(options: Sequence[Any]) -> AfterValidator:
    def offered(value: Any) -> Any:
        if value not in options:
            raise ValueError(" | ".join(map(str, options)))
        return options[options.index(value)]

    return AfterValidator(offered)


Count = Annotated[int, Field(ge=1)]
Z = Annotated[float, Field(ge=-outputs.REACH, le=outputs.REACH)]


class Controls(Section):
    """A step sets every one of them, so nothing that a student did earlier can change its result.

    None leaves the choice to the page.
    """

    descent_tab: Literal["descend", "hand", "race", "scaling", "penalty", "why"] = "descend"
    descent_data: Literal["houses", "exams"] = "houses"
    descent_scaled: bool = False
    descent_l2: Penalty = 0
    descent_alpha: float = Field(default=0.1, ge=1e-9, le=1e9)
    descent_start: tuple[float, float] = (0, 0)
    descent_race: Literal["rates", "optimizers"] = "rates"
    descent_shares: list[Annotated[float, one_of(RACE_SHARES)]] = [0.1, 0.5, 0.9, 1.01]  # noqa: RUF012
    descent_inputs: Annotated[int, one_of(INPUTS)] = 100
    descent_degree: int = Field(default=3, ge=2, le=6)
    descent_hidden: int = Field(default=25, ge=1, le=limits.MAX_UNITS)

    backprop_tab: Literal["trace", "outputs", "check", "hunt", "init"] = "trace"
    backprop_network: Literal["xor", "course"] = "xor"
    backprop_hidden: Annotated[str, one_of(choices.SHAPES)] = "3"
    backprop_activation: ActivationName = "sigmoid"
    backprop_l2: Penalty = 0
    backprop_alpha: float = Field(default=1, gt=0)
    backprop_step: str = "input1"
    backprop_example: Count = 1
    backprop_layer: Count = 1
    backprop_row: Count = 1
    backprop_column: int = Field(default=1, ge=0)
    backprop_z1: Z = outputs.START[0]
    backprop_z2: Z = outputs.START[1]
    backprop_z3: Z = outputs.START[2]
    backprop_label: Literal[1, 2, 3] = 1
    backprop_epsilon: Annotated[float, one_of(EPSILONS.tolist())] = EPSILON
    backprop_kink: bool = False
    backprop_bug: Annotated[str, one_of(list(BUGS))] = next(iter(BUGS))
    backprop_hunt_l2: Annotated[float, one_of(hunt.PENALTIES)] = 0
    backprop_start_activation: ActivationName = "tanh"
    backprop_optimizer: Literal["gd", "adam"] = "adam"
    backprop_depth: int = Field(default=3, ge=1, le=limits.MAX_HIDDEN_LAYERS)

    bias_tab: Literal["complexity", "grid", "decomposition", "selection", "networks"] = "complexity"
    sweep_parameter: Parameter = "degree"
    sweep_folds: Annotated[int, one_of(FOLDS)] = 5
    sweep_converge: bool = False
    curve_measure: Literal["error", "cost"] = "error"
    curve_size: Count | None = None
    decomposition_repeats: Annotated[int, one_of(REPEATS)] = 20
    selection_scheme: Scheme = "60_20_20"
    selection_refit: bool = True


# What else the pages remember, which would make them show other figures than the step's.
LEFTOVERS = ("backprop_weights", "decomposition_value", "known_baseline", "sweep_rows", "unsealed")
