REPORT = """
onstart:
    scheduler = workflow.scheduler
    print(f"limited: {bool(scheduler.job_rate_limiter)}, weighs: {scheduler.subsample}")
"""


def test_local_jobs_are_scheduled_lightly_unless_the_user_says_otherwise(project):
    project.write("Snakefile", (project / "Snakefile").read_text() + REPORT)
    assert "limited: False, weighs: 16" in project.snakemake("sizes")
    flags = ["--max-jobs-per-timespan", "50/1s", "--prioritize", "decays"]
    assert "limited: True, weighs: None" in project.snakemake("decays", *flags)
