"""How a rule starts its job: from a process that has the libraries loaded, where that pays."""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from timingnets.core import sources
from timingnets.plan.job import main_file

# These paths come by the environment: as parameters, a moved install would rerun every job.
COMMAND = '"$TIMINGNETS_PYTHON" -P -S "$TIMINGNETS_CLIENT" {input.key:q} 2>&1 | tee {log:q}'
_SERVER = "TIMINGNETS_SERVER"
_FEWEST_WEIGHED = 16


@cache
def prepare() -> None:
    os.environ["TIMINGNETS_PYTHON"] = sys.executable
    os.environ["TIMINGNETS_CLIENT"] = str(sources.PACKAGE / "jobs" / "client.py")
    os.environ.pop(_SERVER, None)  # a cluster job inherits it, and must stay in its allocation
    if sources.PACKAGE.parent.name == "src":  # jobs must run the source that was planned with
        sources.prefer_in_new_processes(sources.PACKAGE)


def load_while_planning(workflow: Any, root: Path, overlays: list[Path], results: Path) -> None:
    """Start the server now if jobs are likely: a config or the source is newer than the gallery.

    A wrong guess costs only time. It is the receipts that decide what runs.
    """
    if not workflow.is_main_process or workflow.output_settings.dryrun:
        return
    with suppress(OSError):  # there is no gallery
        built = (results / main_file("gallery", "index")).stat().st_mtime
        files = (*overlays, *root.glob("config/**/*.yaml"), *sources.package_files().values())
        if all(path.stat().st_mtime <= built for path in files):
            return
    _start_server(ahead=True)


def expect_jobs(workflow: Any) -> None:
    """Get ready to run several jobs, if this Snakemake process is one that may."""
    if workflow.executor_plugin is None or workflow.dryrun or workflow.touch:
        return
    if workflow.local_exec:
        _drop_default_rate_limit(workflow.scheduling_settings)
        _choose_among_few(workflow)
    is_pack = workflow.local_exec and len(workflow.dag_settings.target_jobs) > 1
    if workflow.is_main_process or is_pack:
        _start_server(ahead=workflow.is_main_process)


def _drop_default_rate_limit(scheduling: Any) -> None:
    """Local jobs need none, and Snakemake's costs a timer for each finished job, which never ends.

    Each timer wakes the scheduler every second, so after some hundred jobs it takes a whole core.
    """
    limit = scheduling.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        scheduling.max_jobs_per_timespan = None


def _choose_among_few(workflow: Any) -> None:
    """Snakemake weighs every ready job each time that one ends, which is quadratic in all.

    Our jobs are alike, with one core each, so a sample serves unless some have a priority.
    """
    scheduling = workflow.scheduling_settings
    if scheduling.subsample or scheduling.prioritytargets:
        return
    if not any(rule.priority for rule in workflow.rules):
        scheduling.subsample = max(_FEWEST_WEIGHED, 2 * workflow.cores)


@cache
def _start_server(ahead: bool) -> None:
    """Start `timingnets.jobs.server`, once."""
    if sys.platform != "linux":  # on macOS, system libraries do not survive a fork
        return
    # Without a server, as when TMPDIR is too long for a socket, each job loads the libraries.
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        folder = tempfile.mkdtemp(prefix="timingnets-")  # which only this user may enter
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        listener.bind(f"{folder}/jobs")
        listener.listen(1024)
        command = [sys.executable, "-P", "-m", "timingnets.jobs.server", str(listener.fileno())]
        server = subprocess.Popen(
            command + ["ahead"] * ahead, stdin=subprocess.PIPE, pass_fds=[listener.fileno()]
        )
        atexit.register(server.wait)  # the last to be registered runs first
        atexit.register(server.kill)
        os.environ[_SERVER] = f"{folder}/jobs"
