"""The timing net as a family of nets, and what procedures may store of their state."""

from collections.abc import Mapping
from typing import Any

from timingnets.core.declarations import Model, Variable
from timingnets.models.timing_net import parameters, remedy_parameters
from timingnets.models.timing_net.extended_parameters import ExtendedParameters
from timingnets.models.timing_net.variants import EXTENDED, VARIANTS
from timingnets.trials.declarations import Chosen, Family, Reports

NETS: dict[str, type[parameters.NetParameters]] = {
    "none": parameters.CriticalParameters,
    "proportional_steps": remedy_parameters.ProportionalStepsParameters,
    "multi_rate": parameters.MultiRateParameters,
    "learned_rates": parameters.LearnedRateParameters,
    "proportional_learning": remedy_parameters.ProportionalLearningParameters,
    "preset": remedy_parameters.PresetParameters,
    "slow_nodes": remedy_parameters.SlowNodeParameters,
    "adaptive_delays": remedy_parameters.AdaptiveDelayParameters,
}


def choose_net(given: Mapping[str, Any]) -> Chosen:
    """An unknown name gives the chapter's net, whose class then refuses it."""
    variant = VARIANTS.get(str(given.get("variant")), {})
    if str(given.get("variant")) in EXTENDED:
        return ExtendedParameters, variant
    wanted = {**variant, **given}
    net = NETS.get(str(wanted.get("scaling")), NETS["none"])
    if issubclass(net, parameters.ChapterParameters):
        own = net.model_fields["nodes"].default
        if wanted.get("nodes", own) != own:
            if net is NETS["none"]:
                return parameters.LeakyParameters, variant
            return net, {**net.on_other_nodes, **variant}
    return net, variant


def _defaults_of(net: type[parameters.NetParameters]) -> dict[str, Any]:
    """Where they differ from the default net's."""
    own, plain = net.model_fields, NETS["none"].model_fields
    changed = {k: own[k].default for k in plain if k in own and own[k].default != plain[k].default}
    search = {"search (in a fit)": net.default_search} if net.default_search else {}
    return {**net.procedure_defaults, **changed, **search}


FAMILY = Family(
    "scaling", (*NETS.values(), parameters.LeakyParameters, ExtendedParameters), choose_net
)

TIMING_NET = Model(
    name="timing_net",
    summary="A three-layer net that learns to time food without a clock",
    presets={
        "nodes": {
            "critical": _defaults_of(parameters.CriticalParameters),
            "leaky": _defaults_of(parameters.LeakyParameters),
        },
        "scaling": {name: _defaults_of(net) for name, net in NETS.items()},
        "variant": VARIANTS | {"extended": _defaults_of(ExtendedParameters)},
    },
)

REPORTS = Reports(
    learned={
        "input_weights": Variable("input-to-hidden weight", dims=("input", "node")),
        "output_weights": Variable("hidden-to-output weight", dims=("node",)),
    },
    activity={
        "hidden_activation": Variable("hidden node's output", dims=("node",)),
        "output_activation": Variable("output node's activation"),
    },
    dimensions={"input": Variable("input node"), "node": Variable("hidden node")},
    labels={"input": ("marker", "background")},
)
