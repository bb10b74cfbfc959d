"""The datasets that come with the package, for calls from Python, which read no config."""

from functools import cache

from timingnets.behaviour.source import DataSource
from timingnets.config.reading import read_layer
from timingnets.config.schema import validated
from timingnets.core.sources import workflow_root


@cache
def packaged_datasets() -> dict[str, DataSource]:
    layer = read_layer(workflow_root() / "config" / "datasets.yaml")
    return {
        name: validated(DataSource, entry, layer.error, folder_of=lambda _: layer.folder, name=name)
        for name, entry in layer.data["datasets"].items()
    }
