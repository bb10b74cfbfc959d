from tests.workflow.project import ROOT
from timingnets.plan.outline import outline


def test_an_experiment_that_shares_a_built_in_name_inherits_nothing(load):
    mine = "experiments: {first_probe: {model: timing_net, protocol: peak, grid: {decay: [1, 0]}}}"
    shared, alone = (load(under=top + mine) for top in ("", "studies: []\n"))
    assert shared.experiments["first_probe"] == alone.experiments["first_probe"]
    assert shared.experiments["first_probe"].replicates == 1


def test_a_figure_given_whole_inherits_nothing(load):
    config = load("figures: {both: {kind: curves, experiment: untaught}}")
    assert outline(config)["figures"][0]["experiments"] == ["untaught"]
    assert "peak_time" not in str(config.figures["both"])


def test_removing_an_experiment_says_what_goes_with_it(load):
    (note,) = (note for note in load("experiments: {taught: null}").notes if "removes" in note)
    assert note.endswith("the experiment taught, and so the figure both and the claim timely")


def test_quick_sizes_apply_where_they_are_asked_for_and_under_later_files(load):
    small = "experiments: {taught: {quick: {replicates: 2, set: {trials: 5}}}}\nquick: true"
    config = load(small, "experiments: {taught: {replicates: 3}}")
    taught = config.experiments["taught"]
    assert (list(config.experiments), taught.replicates) == (["taught"], 3)
    assert taught.points[0]["trials"] == 5
    assert "left out" in config.claims["timely"].control_change


def test_an_overlay_gives_a_built_in_experiment_another_input_file(load, tmp_path):
    (tmp_path / "my.ex").write_text((ROOT / "config/examples/steps.ex").read_text() + "\n")
    config = load("experiments: {lens_grain: {set: {examples: my.ex}}}", under="studies: [lens]")
    assert config.experiments["lens_grain"].points[0]["examples"]["name"] == "my.ex"
    assert any("lens_grain was changed (examples" in c.change for c in config.claims.values())
