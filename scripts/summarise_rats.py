"""Recompute config/rats/*.json from the rats' data: python scripts/summarise_rats.py FOLDER

config/rats/README.md names the sources, and the files that FOLDER must hold.
"""

import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from timingnets.behaviour.animals import Animals, load
from timingnets.behaviour.form import TRIAL_KEY
from timingnets.behaviour.source import DataSource
from timingnets.behaviour.summary_file import write_summary
from timingnets.scoreboard.learning_cells import LearningCells, learning_cells, write_cells

CREDITS = {"peak": "Buriticá and Alcalá 2019", "fixed_interval": "Guilhardi, Yi and Church 2007"}
PEAK: dict[str, Any] = {
    "medpc": {
        "array": "C",
        "seconds_per_tick": 0.1,
        "interval_s": 60,
        "response": [".100", ".110"],
        "food": [".200", ".210"],
        "food_trial": [".500", ".510"],
        "probe": [".530", ".540"],
        "trial_end": [".300", ".310", ".330", ".340"],
    },
    # The rats and sessions of the authors' own processed data.
    "select": {"without_subjects": "M325", "last_sessions": 20},
}
FIXED_INTERVAL: dict[str, Any] = {
    "columns": {"trial": "cycle", "interval_s": "fi_s", "time_s": "response_times_s"},
    "time_lists": True,
    # The table ends each cycle when food is due. The pause is that of the study's raw sessions.
    "constants": {"trial_type": "food", "duration_s": "last_response", "pause_s": 20},
}


def read_study(name: str, folder: Path, **options: Any) -> Animals:
    if name == "fixed_interval":
        table = folder / "rat_fi_guilhardi2007" / "fi_trials.csv"
        return load(DataSource.model_validate({"file": table} | FIXED_INTERVAL | options))
    with (
        tempfile.TemporaryDirectory() as scratch,
        tarfile.open(folder / "rat_peak_buritica2019" / "medpc_baseline.tar.xz") as archive,
    ):
        archive.extractall(scratch, filter="data")
        return load(DataSource.model_validate({"file": f"{scratch}/**/*"} | PEAK | options))


def read_learning(folder: Path) -> LearningCells:
    """Cycles that were not recorded are filled in, with cues in random order, and not scored."""
    table = pd.read_csv(folder / "rat_fi_guilhardi2007" / "learning.csv.xz", dtype={"subject": str})
    recorded, random = table.drop_duplicates(TRIAL_KEY), np.random.default_rng(0)
    unfed = recorded[recorded["trial_type"] == "probe"].groupby("subject")["interval_s"].first()
    cycles = pd.MultiIndex.from_product([unfed.index, range(1, 76), range(1, 61)], names=TRIAL_KEY)
    added = cycles.difference(pd.MultiIndex.from_frame(recorded[TRIAL_KEY])).to_frame(index=False)
    # Rat 445 had only 12 sessions of acquisition.
    added = added[(added["subject"] != "445") | ~added["session"].between(13, 30)]
    added["phase"] = added["session"].map(recorded.groupby("session")["phase"].first())
    intervals = [random.permutation([30, 60, 120]) for _ in range(len(added) // 3 + 1)]
    added["interval_s"] = added["duration_s"] = np.ravel(intervals)[: len(added)]
    fed = (added["phase"] != "extinction") | (added["interval_s"] != added["subject"].map(unfed))
    added = added.assign(trial_type=np.where(fed, "food", "probe"), pause_s=20.0)
    added["food_s"] = added["interval_s"].where(fed)
    return learning_cells(table, pd.concat([recorded, added]).sort_values(TRIAL_KEY))


def write_summaries(folder: Path, target: Path) -> None:
    write_cells(read_learning(folder), target / "learning.json", CREDITS["fixed_interval"])
    for name, credit in CREDITS.items():
        rats = read_study(name, folder)
        summary = rats.summary.merge(rats.parts(), combine_attrs="override")
        write_summary(summary.assign_attrs(credit=credit), target / f"{name}.json", rats.sequence)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_summaries(Path(sys.argv[1]), Path(__file__).parents[1] / "config" / "rats")
