"""`timingnets clean`."""

import re
from argparse import Namespace
from pathlib import Path

from timingnets.cli.project import readings_of
from timingnets.core.files import PARTIAL_SUFFIX
from timingnets.core.wording import counted
from timingnets.errors import InputError
from timingnets.plan.activity import live_runs
from timingnets.plan.job import KEYS, RESULTS
from timingnets.plan.products import WorkPlan
from timingnets.plan.receipts import FOOTPRINT, Receipt, Receipts

_SHARD = re.compile(r"[\w+-]+-[0-9a-f]{20}\.nc")


def main(arguments: Namespace) -> None:
    readings = readings_of(arguments.files, arguments.configfile).values()
    # The reading with the defaults comes last, and keeps the most.
    plan, results = [plan for plan in readings if isinstance(plan, WorkPlan)][-1], Path(RESULTS)
    _refuse_during_a_run(results)
    products, files = _unused(plan, results)
    if not files:
        print("Nothing to remove: the config, or a store that is here, uses every result.")
        return
    print(*files, sep="\n")
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    print(f"This config does not use these: {counted(len(files), 'file')}, {megabytes:,.1f} MB.")
    if any(product.startswith("store-") for product in products):
        print("The shards of these stores stay. Once the stores are gone, `clean` offers them.")
    if arguments.dry_run or not (arguments.yes or _agrees()):
        return
    _refuse_during_a_run(results)  # one may have come, or come and gone, while the question waited
    if _unused(plan, results) != (products, files):
        raise InputError("the results changed while the question waited; nothing was removed")
    _remove(products, files, results)
    print("Removed.")


def _refuse_during_a_run(results: Path) -> None:
    if any(Path(".snakemake/locks").glob("*")):
        raise InputError("a run is using this folder; if it was killed, `timingnets run --unlock`")
    for marker in live_runs(results):
        raise InputError(f"a run is using this folder; if it was killed, delete {marker}")


def _agrees() -> bool:
    try:
        return input("Remove them? [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, OSError, RuntimeError):  # no standard input, in each way that Python says it
        print("\nNothing was removed, since nobody answered. Add -y to remove them unasked.")
        return False


def _unused(plan: WorkPlan, results: Path) -> tuple[list[str], list[Path]]:
    """The products that the plan lacks; and their files, with all else that nothing uses."""
    receipts = Receipts(results)
    planned = {job.product for jobs in plan.jobs.values() for job in jobs.values()}
    # Only the workflow's products have keys, so a user's own files are never offered.
    keyed = {key.name.partition(".")[0] for key in results.glob(f"{KEYS}/*-*.*")}
    ours = {product for product in keyed if product.startswith(("store-", "figure-", "claims-"))}
    products = {product: receipts.files_written(product) for product in sorted(ours - planned)}
    stores = [p for p in ours | planned if p.startswith("store-") and receipts.files(p)]
    files = [path for paths in products.values() for path in paths]
    files += _unused_shards(plan, [receipts.of(store) for store in stores], results)
    files += results.glob(f"*/.*{PARTIAL_SUFFIX}")  # what killed jobs were writing
    return [product for product, paths in products.items() if paths], sorted(files)


def _unused_shards(plan: WorkPlan, stores: list[Receipt | None], results: Path) -> list[Path]:
    if None in stores:  # nothing says which shards that store was merged from
        return []
    used = {shard.name for shards in plan.shards.values() for shard in shards}
    used.update(name for receipt in filter(None, stores) for name in receipt["shards"])
    shards = (path for path in results.glob("shards/*.nc") if _SHARD.fullmatch(path.name))
    return [path for path in shards if path.stem not in used]


def _remove(products: list[str], files: list[Path], results: Path) -> None:
    receipts = Receipts(results)
    for product in products:
        for page in receipts.retire_gallery(product):
            print(f"{page} described what is going, and goes too. The next run writes it.")
    for path in files:
        path.unlink()
    shards = [path.stem for path in files if path.parent.name == "shards"]
    for product in [*products, *(f"{of}-{name}" for name in shards for of in ("shard", FOOTPRINT))]:
        receipts.withdraw(product)
        for trace in (*results.glob(f"{KEYS}/{product}.*"), results / "logs" / f"{product}.log"):
            trace.unlink(missing_ok=True)
