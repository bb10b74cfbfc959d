from tests.workflow.project import STUDY

SHARDS = "results/shards/*.nc"
OVERLAY = "experiments: {sizes: {replicates: 4}}"


def test_a_forgotten_overlay_loses_nothing_and_only_a_yes_removes_anything(project):
    project.write("other.yaml", OVERLAY)
    project.snakemake("sizes", "--configfile", "other.yaml")
    (overlays,) = project.files(SHARDS)
    assert "Nothing to remove" in project.timingnets("clean", "-y")  # its store is still here
    project.snakemake("sizes")
    project.write("results/shards/notes.nc", "a user's file")
    before = project.files(SHARDS)
    for flags, typed in ([], ""), ([], "n\n"), (["-n", "-y"], "y\n"):
        assert overlays.name in project.timingnets("clean", *flags, typed=typed)
        assert project.files(SHARDS) == before
    project.timingnets("clean", typed="y\n")
    assert project.files(SHARDS).keys() == before.keys() - {overlays}


def test_a_removed_experiments_store_and_figures_are_offered_before_its_shards(project):
    project.snakemake()
    project.write("results/figures/by_hand.png", "a user's file")
    project.write("results/stores/by_hand.nc", "a user's file")
    shards = project.files(SHARDS)
    project.write("config/config.yaml", STUDY.replace("sizes", "renamed").replace("size_", "new_"))
    project.edit("config/config.yaml", "pause: 20", "pause: 30")
    project.timingnets("clean", "-y")
    left = {path.name for path in project.files("results/[fs][it]*/*")}
    assert left == {"by_hand.png", "by_hand.nc", "decays.nc"}
    assert not (project / "results/index.html").exists()
    assert project.files(SHARDS) == shards
    project.timingnets("clean", "-y")
    assert len(project.files(SHARDS)) == len(shards) - 1


def test_a_format_no_longer_asked_for_goes_and_a_users_own_export_stays(project):
    project.write("tiff.yaml", "style: {formats: [pdf, tiff], dpi: 100}")
    project.snakemake("size_curves", "--configfile", "tiff.yaml")
    project.write("results/figures/size_curves.svg", "edited by hand")
    project.snakemake("size_curves")
    suffixes = {path.suffix for path in project.files("results/figures/*")}
    assert suffixes == {".png", ".pdf", ".csv", ".json", ".svg"}
