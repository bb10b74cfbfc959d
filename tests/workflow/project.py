"""A user's folder with the real workflow and a tiny default study."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import xarray as xr

ROOT = Path(__file__).parents[2]

STUDY = """\
seed: 1
models:
  timing_net: {trials: 20, nodes: leaky}
experiments:
  sizes:
    model: timing_net
    protocol: peak
    set: {interval: 10, pause: 20}
    grid: {hidden_size: [2, 10]}
    replicates: 3
  decays:
    model: timing_net
    protocol: peak
    set: {interval: 10}
    grid: {decay: [0.8, 0.9]}
figures:
  size_curves: {kind: curves, experiment: sizes}
"""


class Project:
    def __init__(self, folder, study=STUDY):
        self.folder = folder
        folder.mkdir()
        for name in ("Snakefile", "Makefile"):
            shutil.copy(ROOT / name, folder)
        shutil.copytree(ROOT / "workflow", folder / "workflow")
        self.write("config/config.yaml", study)

    def with_own_source(self):
        # Bytecode comes too, which saves seconds, but not what another test is still writing.
        ignore = shutil.ignore_patterns("*.pyc.*")
        shutil.copytree(ROOT / "src", self.folder / "src", ignore=ignore)
        shutil.copytree(ROOT / "config/rats", self / "config/rats", dirs_exist_ok=True)
        return self

    def with_tiny_shards(self):
        """Every point is then cut into shards of 16 runs."""
        self.with_own_source()
        self.edit("src/timingnets/plan/shards.py", "BUDGET_SECONDS = 10.0", "BUDGET_SECONDS = 1e-5")
        return self

    def __truediv__(self, path):
        return self.folder / path

    def write(self, path, text):
        (self / path).parent.mkdir(parents=True, exist_ok=True)
        (self / path).write_text(text)

    def edit(self, path, old, new):
        text = (self / path).read_text()
        assert old in text
        self.write(path, text.replace(old, new))

    def call(self, *command, fails=False, typed=""):
        done = subprocess.run(
            command,
            cwd=self.folder,
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode != 0) == fails, done.stdout
        assert "Traceback" not in done.stdout
        return done.stdout

    def snakemake(self, *arguments, cores=2, fails=False):
        return self.call(*snakemake_command(*arguments, cores=cores), fails=fails)

    def timingnets(self, *arguments, **options):
        return self.call(sys.executable, "-m", "timingnets.cli", *arguments, **options)

    def jobs(self, *arguments, cores=2):
        """Run, and return the jobs that ran, such as `store-sizes`."""
        return jobs_in(self.snakemake(*arguments, cores=cores))

    def jobs_logged(self):
        """Those of the last `timingnets run`, which does not print them."""
        return jobs_in((self / "results/logs/snakemake.log").read_text())

    def store(self, name):
        return xr.load_dataset(self / f"results/stores/{name}.nc")

    def files(self, pattern="results/[a-z]*/*"):
        """Each matching file's identity, which any rewrite changes."""
        stats = {path: path.stat() for path in self.folder.glob(pattern)}
        return {path: (stat.st_ino, stat.st_mtime_ns) for path, stat in stats.items()}


def snakemake_command(*arguments, cores=2):
    return [sys.executable, "-m", "snakemake", "--cores", str(cores), *arguments]


def jobs_in(output):
    """A job's line may land in the middle of another process's, so it need not start one."""
    kinds = "shard|store|figure|claims|gallery|nearby|robustness"
    return set(re.findall(rf"((?:{kinds})-[\w.+-]+): [\d.]+ CPU s", output))
