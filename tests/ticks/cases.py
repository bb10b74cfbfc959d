"""Recorded runs of Lens, as this project's networks. lens-cases/FORMAT.md describes them."""

import json
import os
from pathlib import Path

from timingnets.ticks import Network

FOLDER = Path(os.environ.get("LENS_CASES") or Path(__file__).parent / "lens-cases")
PATHS = sorted(FOLDER.glob("*.json"))


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def _group(group, case):
    group = group | {"biases": case["biases"].get(group["name"])}
    if group["kind"] not in ("input", "elman"):
        group["bias"] = group["biases"] is not None
    if case["network"]["type"] == "boltzmann" and "criterion" in group:
        group["criterion"] = "none"  # Lens never calls a Boltzmann machine's example correct
    return group


def has_lenss_derivatives(network, longest):
    """False where ours are exact and Lens's are not, as ticks/backward.py lists."""
    if network.boltzmann:
        return True
    order = list(network.sizes)
    backward = any(order.index(p.sender) >= order.index(p.receiver) for p in network.projections)
    overwritten = network.through_time and network.effective_history < longest
    return not (network.continuous or backward or overwritten)


def networks_of(case):
    """The network at creation, and after each time command."""
    networks = [
        Network(
            **case["network"],
            rounding="up",
            check_examples=False,
            test_sees_targets=True,
            groups=[_group(group, case) for group in case["groups"]],
            projections=[
                {"sender": p["from"], "receiver": p["to"], "weights": p["weights"]}
                for p in case["projections"]
            ],
        )
    ]
    for command in case["time_commands"]:
        options = {key: value for key, value in command.items() if key != "op"}
        networks.append(getattr(networks[-1], command["op"])(**options))
    return networks
