"""Through the generic profile, with a script for a scheduler. CI also tries a real Slurm."""

import pytest

from tests.workflow.echo import ECHO, ECHO_STUDY
from tests.workflow.project import ROOT, STUDY


def submitted(project, *arguments, fails=False, bare=False):
    """Each submitted job's cores, megabytes and minutes."""
    project.write("submit", 'echo "$1 $2 $3" >> asked; bash "$4" >> job.log 2>&1; echo 1')
    command = "bash submit {threads} {resources.mem_mb} {resources.runtime}"
    flags = ["--cluster-generic-submit-cmd", command, "--seconds-between-status-checks", "1"]
    if bare:
        profile = ROOT / "workflow/profiles/cluster-generic"
        project.snakemake(*arguments, "--profile", profile, *flags, fails=fails)
    else:
        project.timingnets("run", *arguments, "--profile", "cluster-generic", *flags, fails=fails)
    return [tuple(map(int, line.split())) for line in (project / "asked").read_text().splitlines()]


def test_small_shards_share_one_job_with_one_core_and_the_memory_of_one(project):
    project.with_tiny_shards().write("config/config.yaml", STUDY.replace("[2, 10]", "[2, 5, 10]"))
    pack, merge = submitted(project, "sizes")
    assert len(project.files("results/shards/*")) == 3
    assert pack[0] == merge[0] == 1
    assert abs(pack[1] - merge[1]) < 20
    assert project.store("sizes").response.notnull().all()


@pytest.mark.parametrize("bare", [False, True])
def test_a_job_that_fails_in_a_pack_loses_no_other(project, bare):
    project.write("config/echo.py", ECHO)
    project.write("config/level-1", "1")
    project.write("config/level-3", "3")
    project.write("config/config.yaml", ECHO_STUDY.replace("[1]", "[1, 2]"))
    jobs = submitted(project, "--retries", "0", fails=True, bare=bare)
    assert len(jobs) == 2  # the pack, then level 2
    assert sorted((project / "config/ran").read_text()) == ["1", "2", "2", "3"]
    assert project.store("third").y.item() == 3
    assert len(project.files("results/shards/*")) == 2
    assert not (project / "results/stores/first.nc").exists()
    assert (project / "results/claims/third.json").exists()
