from timingnets.config.loading import load_config
from timingnets.plan.products import WorkPlan
from timingnets.plan.requests import Requests


def test_a_large_grid_asks_for_the_memory_of_planning_it_again(project):
    job = WorkPlan(load_config(project.folder)).stores["sizes"]
    small, large = Requests(points=4), Requests(points=316 * 316)
    assert small.megabytes(job) < 920 < large.megabytes(job)  # 920 was measured on Slurm
    assert large.megabytes(job, attempt=2) == 2 * large.megabytes(job)
    assert large.minutes(job, attempt=3) == 4 * large.minutes(job)
