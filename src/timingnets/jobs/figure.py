"""Draw one figure."""

from timingnets.config.figure import settings_of
from timingnets.errors import InputError
from timingnets.figures.page import page_of
from timingnets.figures.saving import save
from timingnets.jobs.keys import Key
from timingnets.jobs.reading import open_stores
from timingnets.plan.job import fingerprint
from timingnets.plan.receipts import THUMBNAIL
from timingnets.version import __version__


def run(key: Key) -> None:
    task, stores = key.task, open_stores(key)
    settings = settings_of(task["settings"], lambda _, cause: InputError(cause))
    datasets = {name: task["datasets"][name] for name in settings.dataset}
    try:
        drawn = {name: stores[name] for name in settings.experiment}
        page = page_of(settings, drawn, datasets, list(task["neighbours"].values()))
    except InputError as error:
        raise InputError(f"figures.{key.name}: {error}") from None
    key.check_source()
    made_by = {
        "timingnets": __version__,
        "figure": key.name,
        "code_digest": key.description["code"],
        "stores": {
            name: {
                attribute: str(runs.attrs[attribute]) for attribute in ("results_id", "code_digest")
            }
            for name, runs in stores.items()
        },
        "datasets": {name: fingerprint(source) for name, source in datasets.items()},
    }
    stem, thumbnail = key.output.with_suffix(""), key.results / THUMBNAIL.format(key.name)
    for problem in save(page, settings, stem, made_by, thumbnail):
        print(f"Warning: in {key.name}, {problem}.")
