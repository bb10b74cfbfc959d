"""Jobs that are forked from one process behave as if each had started alone."""

import os
import signal
import time

import psutil
import xarray as xr

from tests.workflow.test_faults import start_and_hold

CRASH = """
import os, signal, sys
if "timingnets.jobs.store" in sys.modules:
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_without_a_server_jobs_give_the_same_store(project, monkeypatch, tmp_path):
    project.snakemake("sizes")
    forked = project.store("sizes")
    (too_long_for_a_socket := tmp_path / ("x" * 120)).mkdir()
    monkeypatch.setenv("TMPDIR", str(too_long_for_a_socket))
    for path in project.files("results/s*/*.nc"):
        path.unlink()
    project.snakemake("sizes")
    xr.testing.assert_identical(project.store("sizes"), forked)


def test_a_job_that_the_system_kills_fails_and_says_so(project):
    module = project.with_own_source() / "src/timingnets/procedures/peak.py"
    module.write_text(module.read_text() + CRASH)
    assert "the job was killed or crashed" in project.snakemake("sizes", fails=True)


def test_ctrl_c_leaves_nothing_running(project):
    process = start_and_hold(project)
    family = psutil.Process(process.pid).children(recursive=True)
    assert sum("timingnets.jobs.server" in member.cmdline() for member in family) == 2
    os.killpg(process.pid, signal.SIGINT)
    process.communicate(timeout=60)
    time.sleep(0.5)
    assert not [member for member in family if member.is_running() and member.status() != "zombie"]
