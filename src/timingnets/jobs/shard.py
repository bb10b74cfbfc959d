"""Simulate one shard."""

from typing import Any

from timingnets.config.values_from import AWAITED
from timingnets.core import watching
from timingnets.errors import InputError
from timingnets.jobs.keys import Key
from timingnets.plan.job import fingerprint
from timingnets.plan.receipts import Receipts
from timingnets.protocols import find_protocol
from timingnets.running.batches import simulate_shard
from timingnets.store.shards import write_shard


def run(key: Key) -> None:
    make_shard(key, key.description)


def make_shard(key: Key, description: dict[str, Any]) -> None:
    task = description["task"]
    if fit := task["shared"].get(AWAITED):
        raise InputError(f"{key.name} was planned before its fit, {fit}, had been run; run again")
    block = simulate_shard(task)
    key.check_source()
    variables = find_protocol(task["model"], task["protocol"]).variables
    # The name is computed afresh, so other numbers can never land under a planned one.
    name, modules = f"{task['model']}-{fingerprint(description)}", description["modules"]
    with Receipts(key.results).writing_shard(name, modules, watching.footprint(modules)):
        dims = {variable: own.dims for variable, own in variables.items()}
        write_shard(key.file_of("shard", name), block, dims)
