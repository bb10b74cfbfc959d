"""A study's methods paragraph."""

from collections.abc import Iterator
from typing import Any

from timingnets.battery.phenomena import PROTOCOL as BATTERY
from timingnets.core.wording import counted, in_words
from timingnets.plan.methods import FITTED, SET_HERE
from timingnets.report.claims import Row
from timingnets.report.contents import SOFTWARE
from timingnets.report.paper.markup import Markup

# These stand for measures.uncertainty's constants, which are slow to import. A test compares them.
INTERVALS = (
    "95% interval (Student's t for a mean, Clopper-Pearson for a share, and otherwise the "
    "expanded percentile bootstrap from 1,000 resamples)"
)
BATTERY_INTERVALS = "The battery's 95% intervals are expanded percentiles from 200 resamples."
_LONGEST = 80  # characters; a longer value, such as a schedule, is left to the table


def methods_paragraph(study: Row, outline: dict[str, Any], markup: Markup) -> str:
    """It covers the experiments behind the study's figures and claims, a sentence to a line."""
    version = markup.text(f"We used timingnets {outline['version']}") + markup.cite([SOFTWARE])
    sentences = [
        version + f", with the seed {outline['seed']}" * bool(study["methods"]) + ".",
        *_lab_data(study, markup),
        *_models(study, markup),
        *_experiments(study, markup),
        *map(markup.text, _claims(study["claims"])),
    ]
    if any(own["protocol"] == BATTERY for own in study["methods"].values()):
        sentences.append(markup.text(BATTERY_INTERVALS))
    if further := study["cites"]["further"]:
        sentences.append(f"The study also draws on earlier work{markup.cite(further)}.")
    return "\n".join(sentences) + "\n"


def _models(study: Row, markup: Markup) -> Iterator[str]:
    models = {name: m for own in study["methods"].values() for name, m in own["models"].items()}
    cites = study["cites"]["models"]
    for name, summary in models.items():
        described = markup.text(f"The model {name} is {_within(summary) or 'our own'}")
        yield f"{described}{markup.cite(cites.get(name, ()))}."
    if rebuilt := [name for name in models if name in cites]:
        verb = "is a reconstruction" if len(rebuilt) == 1 else "are reconstructions"
        what = f"In timingnets, {in_words(rebuilt)} {verb} from published descriptions"
        yield markup.text(f"{what}, and not the original code.")


def _experiments(study: Row, markup: Markup) -> Iterator[str]:
    groups: dict[tuple[str, str, bool], list[str]] = {}
    for name, own in study["methods"].items():
        groups.setdefault((own["protocol"], own["summary"], own["is_procedure"]), []).append(name)
    for (protocol, summary, is_procedure), names in groups.items():
        kind, cited = ("procedure", protocol) if is_procedure else ("protocol", "")
        explained = f" ({_within(summary)})" if summary else ""
        settings = [_settings(study["methods"][name]) for name in names]
        shared = [text for text in settings[0] if all(text in own for own in settings)]
        shared *= len(names) > 1
        designs = "; ".join(_design(name, study["methods"][name], shared) for name in names)
        served = counted(len(names), "experiment") + (f" with {in_words(shared)}" if shared else "")
        yield (
            markup.text(f"The {kind} {protocol}{explained}")
            + markup.cite(study["cites"]["procedures"].get(cited, ()))
            + f" served {markup.text(f'{served}: {designs}.')}"
        )
    if groups:
        yield "The table of parameters gives every value, with its unit and origin."


def _settings(experiment: Row) -> list[str]:
    fixed = (p for p in experiment["parameters"] if p["name"] not in experiment["axes"])
    stated = dict.fromkeys(_stated(p) for p in fixed if p["origin"] == SET_HERE)
    return [text for text in stated if len(text) < _LONGEST]


def _design(name: str, experiment: Row, shared: list[str]) -> str:
    """Its models, the values that it sets beyond the `shared` ones, its grid and its runs."""
    parameters, models = experiment["parameters"], experiment["named"]
    axes = [axis for axis in experiment["axes"] if axis != "model"]
    fixed = [text for text in _settings(experiment) if text not in shared]
    swept = {p["name"]: _stated(p) for p in parameters if p["name"] in axes}
    fitted = dict.fromkeys(p["name"] for p in parameters if p["origin"] == FITTED)
    parts = (
        f"“{name}” ran {'each of ' * (len(models) > 1)}{in_words(models)}",
        fixed and f"with {in_words(fixed)}",
        fitted and f"fitting {in_words(fitted)}",
        axes and f"over {' by '.join(swept.get(axis, axis) for axis in axes)}",
        f"in {_runs(experiment)}{' at each setting' * bool(axes)}",
    )
    return ", ".join(part for part in parts if part)


def _runs(experiment: Row) -> str:
    """One replicate of the battery, the scoreboard or a fit holds many runs of the model."""
    values, replicates = (
        {p["name"]: p["value"] for p in experiment["parameters"]},
        experiment["replicates"],
    )
    if experiment["protocol"] == BATTERY:
        return f"{counted(replicates, 'group')} of {values['subjects']} simulated subjects"
    if "test_runs" in values:
        each = f"{values['test_runs']} run{'s' * (values['test_runs'] != '1')} for each animal"
        return f"{each}, with each half of the animals predicted by a fit to the other"
    if experiment["datasets"] and "test_nets" in values:
        each = f"{values['test_nets']} run{'s' * (values['test_nets'] != '1')}"
        return f"{counted(replicates, 'repeat')} of {each} for each subject and interval"
    return counted(replicates, "run")


def _stated(parameter: Row) -> str:
    unit = "" if parameter["unit"] in ("1", parameter["name"]) else f" {parameter['unit']}"
    return f"{parameter['name']} = {parameter['value']}{unit}"


def _lab_data(study: Row, markup: Markup) -> Iterator[str]:
    for sentence, keys in study["lab"].sentences:
        yield f"{markup.text(sentence.removesuffix('.'))}{markup.cite(keys)}."


def _claims(claims: list[Row]) -> Iterator[str]:
    if not (judged := [claim for claim in claims if claim["verdict"] != "not_judged"]):
        return
    yield (
        f"We judged {counted(len(judged), 'claim')}, each by measurements with stated limits. "
        f"A measurement over runs or subjects has a {INTERVALS}, unless it is given as exact."
    )
    yield (
        "A claim is reproduced if every interval lies within its limits, differs if one lies "
        "wholly outside or there is nothing to measure, and is otherwise inconclusive."
    )
    controls = [
        c["control_verdict"] for c in judged if c["control_verdict"] not in ("", "not_judged")
    ]
    if controls:
        tested = f"For {counted(len(controls), 'claim')} the same test was applied to a control"
        yield f"{tested} that should fail it, and it rejected {controls.count('differs')}."
    if nearby := [claim for claim in judged if claim["nearby"]]:
        again = f"We judged {counted(len(nearby), 'claim')} again at other seeds"
        yield f"{again}, and at neighbouring values of any parameter listed as tuned."


def _within(summary: str) -> str:
    """A summary as part of a sentence. A name or an abbreviation keeps its capitals."""
    first, space, rest = summary.removesuffix(".").partition(" ")
    is_plain = first[1:] == first[1:].lower() and "'" not in first
    return f"{first.lower() if is_plain else first}{space}{rest}"
