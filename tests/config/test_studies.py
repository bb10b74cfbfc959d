import subprocess
import sys

import pytest

from tests.workflow.project import ROOT
from timingnets import InputError
from timingnets.config.loading import load_config
from timingnets.config.studies import built_in_studies
from timingnets.plan.outline import outline
from timingnets.plan.products import Plan
from timingnets.plan.targets import targets_of

STUDY = """\
experiments:
  taught: {model: timing_net, protocol: peak, grid: {interval: [12, 30]}, replicates: 16}
  untaught:
    model: timing_net
    protocol: peak
    set: {frozen_layer: both, trials: 7}
    grid: {interval: [12, 30]}
    quick: skip
figures:
  both: {kind: measure, experiment: taught, measure: peak_time}
claims:
  timely:
    says: It peaks on time.
    basis: prediction
    test: late_at_short_intervals
    reads: {experiment: taught, at: {interval: [12, 30]}}
    control: {name: No learning, reads: untaught}
    figure: both
"""


@pytest.fixture
def load(tmp_path):
    def load(*overlays, under="studies: []\n" + STUDY):
        paths = [tmp_path / f"{name}.yaml" for name in ("mine", "a", "b")[: len(overlays) + 1]]
        for path, text in zip(paths, (under, *overlays), strict=True):
            path.write_text(text)
        return load_config(ROOT, paths)

    return load


@pytest.mark.parametrize("study", built_in_studies(ROOT))
def test_each_study_can_be_planned_alone_and_is_a_target(load, study):
    plan = Plan(load(under=f"studies: [{study}]"))
    assert list(plan.config.studies) == [study]
    assert {f"results/figures/{name}.png" for name in plan.figures} <= set(targets_of(plan)[study])
    assert (ROOT / f"docs/studies/{study}.md").is_file()


def test_every_study_is_in_the_default_and_no_two_share_a_name():
    config = load_config(ROOT)
    assert set(config.studies) == set(built_in_studies(ROOT))
    for name, study in config.studies.items():
        for section in ("experiments", "figures", "claims"):
            assert set(config.entries_of(name, section)) == set(study.layer.data[section])
    assert {claim.settings.figure for claim in config.claims.values()} <= {None, *config.figures}
    assert not any(claim.change for claim in config.claims.values())


def test_planning_imports_no_numerical_library():
    script = (
        "import sys, pathlib; from timingnets.config.loading import load_config;"
        "from timingnets.plan.products import Plan; Plan(load_config(pathlib.Path()));"
        "print(*{'numpy', 'numba', 'matplotlib'} & sys.modules.keys())"
    )
    runs = [subprocess.check_output([sys.executable, "-c", script], cwd=ROOT) for _ in range(2)]
    assert runs[-1].strip() == b""  # the first may have had to build the manifest


def test_a_users_study_plans_only_its_own_work_and_has_the_rats(load):
    config = load()
    assert list(config.experiments) == ["taught", "untaught"]
    assert "peak_rats" in config.datasets
    assert list(config.studies) == ["mine"]


def test_an_experiment_that_shares_a_built_in_name_inherits_nothing(load):
    mine = "experiments: {first_probe: {model: timing_net, protocol: peak, grid: {decay: [1, 0]}}}"
    shared, alone = (load(under=top + mine) for top in ("", "studies: []\n"))
    assert shared.experiments["first_probe"] == alone.experiments["first_probe"]
    assert shared.experiments["first_probe"].replicates == 1


def test_figures_follow_a_replaced_experiment_or_are_left_out_with_a_note(load):
    whole = "experiments: {taught: {model: timing_net, protocol: peak%s}}"
    assert "both" in load(whole % ", grid: {decay: [0.8, 0.9]}").figures
    config = load(whole % "")
    assert not config.figures
    assert "the figure both left out: it cannot draw the new taught" in config.notes


def test_a_figure_given_whole_inherits_nothing(load):
    config = load("figures: {both: {kind: curves, experiment: untaught}}")
    assert outline(config)["figures"][0]["experiments"] == ["untaught"]
    assert "peak_time" not in str(config.figures["both"])


def test_removing_an_experiment_says_what_goes_with_it(load):
    (note,) = (note for note in load("experiments: {taught: null}").notes if "removes" in note)
    assert note.endswith("the experiment taught, and so the figure both and the claim timely")


@pytest.mark.parametrize(
    ("overlay", "reason"),
    [
        ("experiments: {taught: {set: {decay: 0.5}}}", "taught was changed (decay)"),
        ("models: {timing_net: {decay: 0.5}}", "taught was changed (decay)"),
        ("experiments: {taught: {grid: {interval: [12]}}}", "taught was changed (interval)"),
        ("experiments: {taught: {replicates: 8}}", "taught was cut from 16 to 8 runs"),
        ("experiments: {taught: {replicates: 32}}", ""),
        ("experiments: {taught: {set: {decay: 0.935}}}", ""),
        ("seed: 2", ""),
    ],
)
def test_a_claim_on_a_changed_experiment_is_not_judged(load, overlay, reason):
    config = load(overlay)
    assert config.claims["timely"].change.removeprefix("the experiment ") == reason
    assert bool(Plan(config).claims) != bool(reason)
    assert outline(config)["config"].startswith("mine.yaml + a.yaml, seed")


def test_quick_sizes_apply_where_they_are_asked_for_and_under_later_files(load):
    small = "experiments: {taught: {quick: {replicates: 2, set: {trials: 5}}}}\nquick: true"
    config = load(small, "experiments: {taught: {replicates: 3}}")
    taught = config.experiments["taught"]
    assert (list(config.experiments), taught.replicates) == (["taught"], 3)
    assert taught.points[0]["trials"] == 5
    assert "left out" in config.claims["timely"].control_change


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("test: lat_at_short_intervals", "a.yaml:1: claims.timely.test: unknown test"),
        ("reads: tought", "did you mean 'taught'?"),
        ("reads: {rusn: taught}", "unknown role 'rusn'"),
        ("reads: {experiment: taught, at: {interval: 13}}", "taught has no interval of 13"),
        ("options: {limit: 1}", "unknown option 'limit'"),
        ("figure: bath", "did you mean 'both'?"),
        ("origin: source", "source: is missing"),
        ("reads: untaught", "a control needs others"),
    ],
)
def test_a_mistyped_claim_is_an_error_and_not_a_missing_row(load, edit, message):
    with pytest.raises(InputError) as refused:
        load(f"claims: {{timely: {{{edit}}}}}")
    assert message in str(refused.value)


def test_an_unknown_study_or_plug_in_is_named(load):
    with pytest.raises(InputError, match=r"mine.yaml:1: studies: .* did you mean 'hopson2003'"):
        load(under="studies: [hopson]")
    with pytest.raises(InputError, match=r"mine.yaml:1: plugins: .*gone.py: there is no such"):
        load(under="plugins: [gone.py]")


@pytest.mark.parametrize(
    ("edit", "figure", "axes"),
    [
        ("decay: {grid: {decay: [0.8, 0.9]}}", "fig2_09_decay", ["decay"]),
        ("decay: {set: {nodes: leaky}}", "fig2_09_decay", ["decay"]),
        (
            "frozen_layer: {grid: {frozen_layer: [none, input], interval: [20, 40]}}",
            "frozen_layers",
            ["frozen_layer", "interval"],
        ),
        (
            "first_probe: {model: timing_net, protocol: peak, grid: {hidden_size: [5, 10]}}",
            "initial_responding",
            ["hidden_size"],
        ),
    ],
)
def test_built_in_figures_follow_an_overlays_own_grid(load, edit, figure, axes):
    config = load(f"experiments: {{{edit}}}", under="studies: [hopson2003]")
    assert list(config.experiments[edit.partition(":")[0]].axes) == axes
    assert not config.figures[figure].at
    assert config.figures[figure].x_label is None


def test_an_overlays_own_figure_key_must_fit_its_grid(load):
    overlay = "experiments: {taught: {grid: {decay: [0.8, 0.9]}}}\nfigures: {both: {x: interval}}"
    with pytest.raises(InputError, match="unknown axis 'interval'"):
        load(overlay)


def test_the_whole_default_study_takes_leaky_nodes(load):
    config = load(under="models: {timing_net: {nodes: leaky}}")
    assert config.experiments["animals_fitted"].points[0]["nodes"] == "leaky"
