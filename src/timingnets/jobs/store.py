"""Merge an experiment's shards, simulating first if it has just one."""

from pathlib import Path

from timingnets.core import footprints
from timingnets.errors import InputError
from timingnets.jobs.keys import Key
from timingnets.jobs.shard import make_shard
from timingnets.plan.receipts import Receipts
from timingnets.store.contents import library_versions, renamed
from timingnets.store.libraries import mixture_of
from timingnets.store.merging import merge
from timingnets.store.shards import read_header, share_with_store


def run(key: Key) -> None:
    shards = [(key.file_of("shard", name), region) for name, region in key.task["shards"]]
    lone = shards[0][0]
    simulates = key.task["simulate"] and not _is_reusable(key, lone)
    if simulates:
        make_shard(key, key.task["simulate"])
    merge(key.output, renamed(key.task["layout"], footprints.contents(key.footprint())), shards)
    if simulates:
        share_with_store(lone, key.output)


def _is_reusable(key: Key, lone: Path) -> bool:
    if Receipts(key.results).is_shard_outdated(lone.stem, key.modules):
        return False
    try:
        made_with = read_header(lone).libraries
    except InputError:  # absent, or damaged along with the store whose file it shared
        return False
    return not mixture_of([made_with, library_versions()])
