"""What the gallery and claims.csv say that is known before anything runs."""

from typing import Any

from timingnets.config.claim import experiments_of
from timingnets.config.loading import Config


def outline(config: Config) -> dict[str, Any]:
    """The config's name, and its studies, figures and claims, as JSON data."""
    return {
        "config": config_name(config),
        "studies": [
            {"name": study.name, "title": study.title, "built_in": study.built_in}
            | study.about.model_dump(exclude={"title", "tuned", "references", "borrows"})
            | study.about.model_dump(include={"references"}, exclude_none=True)
            for study in config.studies.values()
        ],
        "figures": [_figure(config, name) for name in config.figures],
        "claims": [_claim(config, name) for name in config.claims],
    }


def config_name(config: Config) -> str:
    built_in = any(study.built_in for study in config.studies.values())
    names = [name for name in config.overlays if name != "alone.yaml"]
    files = ["config.yaml", *names] if built_in or not names else names
    return f"{' + '.join(files)}, seed {config.seed}"


def _figure(config: Config, name: str) -> dict[str, Any]:
    figure = config.figures[name]
    drawn = ", ".join([*figure.experiment, *figure.dataset])
    return {
        "name": name,
        "study": config.study_of("figures", name),
        "title": figure.title or name,
        "caption": f"Drawn from {drawn}." if figure.caption is None else figure.caption,
        "experiments": figure.experiment,
        "datasets": figure.dataset,
        "maths": figure.style.maths,
        "change": config.figure_changes[name],
    }


def _claim(config: Config, name: str) -> dict[str, Any]:
    claim = config.claims[name]
    settings = claim.settings
    control = None if claim.control_change else settings.control
    return {
        "id": name,
        "study": config.study_of("claims", name),
        "claim": settings.says,
        **settings.model_dump(include={"source", "origin", "basis", "figure"}),
        "repeats": _repeated(config, name),
        "control": settings.control.name if settings.control else "",
        "change": claim.change,
        "datasets": settings.datasets,
        "measures": [settings.options["measure"]] if "measure" in settings.options else [],
        "experiments": [*settings.experiments, *experiments_of(control.reads if control else {})],
    }


def _repeated(config: Config, name: str) -> str | None:
    """The claim whose statement this one tests again, if that is in the run."""
    ranged = config.merged.value_claims.get(name)
    first = config.claims[name].settings.repeats or (ranged and str(ranged.shared_keys[1]))
    return first if first and first != name and first in config.claims else None
