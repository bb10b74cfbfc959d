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

_RATES = {"scaling": "learned_rates"}
_FIXED_LEAK = {**_RATES, "output_leak": "fixed"}
_NO_LEAK = {**_RATES, "output_leak": "none"}
VARIANTS: dict[str, dict[str, Any]] = {
    "standard": {},
    "extended": {},
    "scoreboard": {},  # any net, with the values that were fitted to the scoreboard
    # From the plain net to learned_rates, each adding one assumption to the one before.
    "plain_net": {"scaling": "none", "nodes": "leaky"},
    "threshold_nodes": {**_FIXED_LEAK, "scaled_extinction": False, "rate_learning": 0.0},
    "rates_learn": {**_FIXED_LEAK, "scaled_extinction": False},
    "extinction_scales": _FIXED_LEAK,
    "leak_scales": _RATES,
    # learned_rates without three of the chapter's parts, and with each put back in turn.
    "bare_rates": {**_NO_LEAK, "frozen_layer": "input", "background": False},
    "background_back": {**_NO_LEAK, "frozen_layer": "input"},
    "leak_back": {**_RATES, "frozen_layer": "input"},
    "input_learning_back": _RATES,
    "full_input_learning": {**_RATES, "input_learning": 1.0},
    "adaptive_delays": {"scaling": "adaptive_delays"},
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
        "standard", "1", "Our own net, or an ablation of a remedy; it sets other defaults too"
    )
    nodes: Nodes = redeclared(RemedyParameters, "nodes", _USUAL_NODES)


def row_of(selectors: Selectors) -> Row:
    variant, given = selectors.variant, selectors.model_dump(exclude_unset=True)
    values = VARIANTS[variant]
    if variant == "extended":
        if selectors.scaling not in ("none", "learned_rates"):
            raise KeyedError("variant", f"{variant} is a net of its own, and takes no `scaling`")
        return Row("timing_net_extended", {"variant": variant}, values, (variant,))
    for name in ("scaling", "nodes"):
        if name in given and values.get(name, given[name]) != given[name]:
            raise KeyedError("variant", f"{variant} needs {name} {values[name]}, not {given[name]}")
    scaling = (values | given).get("scaling", "none")
    selected = {"scaling": scaling, "variant": variant}
    tags = [scaling] * (scaling != "none" and not values) + [variant] * (variant != "standard")
    if scaling not in _WITH_OWN_NODES:
        selected["nodes"] = nodes = (values | given).get("nodes", _USUAL_NODES)
        tags += [nodes] * (nodes != values.get("nodes", _USUAL_NODES))
    net = nodes if scaling == "none" else scaling
    return Row(f"timing_net_{net}", selected, values, tuple(tags))


_ABOUT = Model(
    "timing_net",
    "A three-layer net that learns to time food without a clock",
    {"variant": VARIANTS},
    "Timing net",
)
_MEMBERS = tuple(f"timing_net_{net}" for net in (*NODES, *SCALINGS, "extended") if net != "none")
registry.add("model", _ABOUT.name, row_of, ModelTable(_ABOUT, Selectors, _MEMBERS, row_of))
