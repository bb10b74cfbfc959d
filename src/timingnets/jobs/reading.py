"""Open the stores that a figure or a claim was planned with."""

import xarray as xr

from timingnets.core import footprints
from timingnets.errors import InputError
from timingnets.jobs.keys import Key
from timingnets.plan.receipts import Receipts
from timingnets.store.contents import with_found
from timingnets.store.datasets import open_unverified


def open_stores(key: Key) -> dict[str, xr.Dataset]:
    return {name: _checked(key, name) for name in key.task["stores"]}


def _checked(key: Key, name: str) -> xr.Dataset:
    path, remedy = key.file_of("store", name), "delete it and run again to rebuild it"
    receipts = Receipts(key.results)
    if not receipts.is_intact(f"store-{name}"):
        raise InputError(f"{path} is damaged, or has been changed since it was written; {remedy}")
    store, found = open_unverified(path), footprints.contents(receipts.footprint(f"store-{name}"))
    if store.attrs["results_id"] != with_found(key.task["stores"][name], found):
        raise InputError(f"{path} was made from another config or source; {remedy}")
    return store
