"""Through the generic profile, with a script for a scheduler. CI also tries a real Slurm."""

from tests.workflow.project import STUDY


def submitted(project, *arguments):
    """Each submitted job's cores, megabytes and minutes."""
    project.write("submit", 'echo "$1 $2 $3" >> asked; bash "$4" >> job.log 2>&1; echo 1')
    command = "bash submit {threads} {resources.mem_mb} {resources.runtime}"
    flags = ["--cluster-generic-submit-cmd", command, "--seconds-between-status-checks", "1"]
    project.timingnets("run", *arguments, "--profile", "cluster-generic", *flags)
    return [tuple(map(int, line.split())) for line in (project / "asked").read_text().splitlines()]


def test_small_shards_share_one_job_with_one_core_and_the_memory_of_one(project):
    project.with_tiny_shards().write("config/config.yaml", STUDY.replace("[2, 10]", "[2, 5, 10]"))
    pack, merge = submitted(project, "sizes")
    assert len(project.files("results/shards/*")) == 3
    assert pack[0] == merge[0] == 1
    assert abs(pack[1] - merge[1]) < 20
    assert project.store("sizes").response.notnull().all()
