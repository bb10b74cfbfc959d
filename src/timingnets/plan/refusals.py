"""Ways of calling Snakemake that cannot work, or that it would pass over in silence."""

from collections.abc import Collection

from timingnets.errors import InputError, unknown

# The names that `timingnets run` was given. Snakemake tells its targets only after parsing, and
# then refuses an unknown one before any rule is asked.
named_targets: list[str] = []


def refuse_unknown_targets(known: Collection[str]) -> None:
    for name in named_targets:
        if name not in known:
            raise InputError(unknown("target", name, known))


def refuse_second_configfile(flags: list[str]) -> None:
    if sum(flag.startswith("--configfile") for flag in flags) > 1:
        raise InputError("a second --configfile would replace the first; list all files after one")
