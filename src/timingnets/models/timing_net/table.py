"""`timing_net`: one table from `nodes`, `scaling` and `variant` to a model and its values."""

from typing import TYPE_CHECKING, Any, Literal

from timingnets.core import registry
from timingnets.core.declarations import Model
from timingnets.models.timing_net.parameters import NODES, Nodes, RemedyParameters
from timingnets.parameters import KeyedError, Settings, parameter, redeclared
from timingnets.trials.declarations import ModelTable, Row

SCALINGS = (
    "none",
    "proportional_steps",
    "multi_rate",
    "learned_rates",
    "proportional_learning",
    "preset",
    "slow_nodes",
    "adaptive_delays",
)
_WITH_OWN_NODES = ("multi_rate", "learned_rates")
_USUAL_NODES = "integrating"

VARIANTS: dict[str, dict[str, Any]] = {
    "standard": {},
    "extended": {},
    "scoreboard": {},  # any net, with the values that were fitted to the scoreboard
}

if TYPE_CHECKING:
    Scaling = str
    Variant = str
else:
    Scaling, Variant = Literal[SCALINGS], Literal[tuple(VARIANTS)]


class Selectors(Settings):
    scaling: Scaling = parameter(
        "none", "1", "The remedy for the net's narrow range; it sets other defaults too"
    )
    variant: Variant = parameter(
        "standard", "1", "Our own net, or fitted values; it sets other defaults too"
    )
    nodes: Nodes = redeclared(RemedyParameters, "nodes", _USUAL_NODES)


def row_of(selectors: Selectors) -> Row:
    variant = selectors.variant
    if variant == "extended":
        if selectors.scaling not in ("none", "learned_rates"):
            raise KeyedError("variant", f"{variant} is a net of its own, and takes no `scaling`")
        return Row("timing_net_extended", {"variant": variant}, {}, (variant,))
    scaling, nodes = selectors.scaling, selectors.nodes
    selected = {"scaling": scaling, "variant": variant}
    tags = [scaling] * (scaling != "none") + [variant] * (variant != "standard")
    if scaling not in _WITH_OWN_NODES:
        selected["nodes"] = nodes
        tags += [nodes] * (nodes != _USUAL_NODES)
    net = nodes if scaling == "none" else scaling
    return Row(f"timing_net_{net}", selected, {}, tuple(tags))


_ABOUT = Model(
    "timing_net",
    "A three-layer net that learns to time food without a clock",
    {"variant": VARIANTS},
    "Timing net",
)
_MEMBERS = tuple(f"timing_net_{net}" for net in (*NODES, *SCALINGS, "extended") if net != "none")
registry.add("model", _ABOUT.name, row_of, ModelTable(_ABOUT, Selectors, _MEMBERS, row_of))
