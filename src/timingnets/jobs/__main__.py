"""Run the job that a key file describes, in a process of its own."""

import os
import sys
from pathlib import Path

from timingnets.core.cache import remove_temporary_cache
from timingnets.jobs.process import prepare, run_job

prepare()
status = run_job(Path(sys.argv[1]))
remove_temporary_cache()
# Outputs are closed by now, and unloading the libraries would take a tenth of a job.
os._exit(status)
