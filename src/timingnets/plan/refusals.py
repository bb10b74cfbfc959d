"""Ways of calling Snakemake that would lose a user's config or results."""

from typing import Any

from timingnets.errors import InputError


def refuse_second_configfile(flags: list[str]) -> None:
    if sum(flag.startswith("--configfile") for flag in flags) > 1:
        raise InputError("a second --configfile would replace the first; list all files after one")


def require_shared_folder(storage: Any) -> None:
    shared = {usage.name for usage in storage.shared_fs_usage}
    if storage.default_storage_provider or not {"INPUT_OUTPUT", "SOURCES"} <= shared:
        raise InputError(
            "timingnets needs a folder that all its jobs share, and cannot use a storage plugin; "
            "drop --default-storage-provider and --shared-fs-usage, and copy results/ afterwards"
        )
