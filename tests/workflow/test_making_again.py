"""What a plug-in reads as it runs, and Snakemake's own ways of asking for results again."""

import csv
import shutil

import pytest

from tests.workflow.echo import ECHO, ECHO_STUDY


@pytest.fixture
def echoes(project):
    """`first` has two shards, and `third` has one."""
    project.write("config/echo.py", ECHO)
    project.write("config/config.yaml", ECHO_STUDY.replace("[1]", "[1, 2]"))
    for n in "123":
        project.write(f"config/level-{n}", n)
    return project


def simulated(project, *arguments):
    project.write("config/ran", "")
    project.snakemake(*arguments, cores=1)
    return "".join(sorted((project / "config/ran").read_text()))


def verdict(project):
    return next(csv.DictReader((project / "results/claims.csv").read_text().splitlines()))[
        "verdict"
    ]


def test_an_edit_to_a_file_that_is_read_at_run_time_reruns_just_its_readers(echoes):
    assert simulated(echoes) == "123"
    assert "Nothing to be done" in echoes.snakemake()
    before = echoes.store("first").attrs["results_id"]
    echoes.write("config/level-2", "7")
    assert "first: 1 run of 2" in echoes.timingnets("run", "-n")
    assert simulated(echoes) == "2"
    assert echoes.store("first").y.values.ravel().tolist() == [1, 7]
    assert echoes.store("first").attrs["results_id"] != before

    assert verdict(echoes) == "reproduced"
    echoes.write("config/least", "5")
    assert echoes.jobs() == {"claims-third", "gallery-index"}
    assert verdict(echoes) == "differs"

    # A copy answers to its own files, even for a claim whose store was deleted to save room.
    echoes.folder = shutil.copytree(echoes.folder, echoes.folder.with_name("copy"))
    (echoes / "results/stores/third.nc").unlink()
    echoes.write("config/level-3", "9")
    assert simulated(echoes, "results/claims.csv") == "3"
    assert verdict(echoes) == "reproduced"


def test_forcing_simulates_again_and_touching_is_refused(echoes):
    assert simulated(echoes) == "123"
    assert "third: 1 run" in echoes.timingnets("run", "-n", "-R", "third")
    assert simulated(echoes) == ""
    assert simulated(echoes, "third", "--forceall") == "3"
    assert simulated(echoes, "-R", "first") == "12"
    assert simulated(echoes, "-f", "results/stores/third.nc") == "3"
    assert simulated(echoes, "-R", "shard") == "123"
    echoes.write("config/level-3", "9")
    assert "--touch cannot make a result current" in echoes.snakemake("--touch", fails=True)
    echoes.snakemake("--delete-all-output")
    left = {path.parent.name for path in echoes.files("results/[a-z]*/**/*.*")}
    assert left == {"logs"}


def test_the_gallery_waits_for_a_store_that_it_does_not_read(echoes):
    echoes.snakemake("results/index.html", cores=1)
    page, store = (echoes / f"results/{name}" for name in ("index.html", "stores/first.nc"))
    assert store.stat().st_mtime < page.stat().st_mtime
