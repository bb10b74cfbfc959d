"""Reading and measuring large files, and fitting the nets to the eight rats."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import HERE, Row, cpu_seconds, usage_of_python
from timingnets.behaviour import read_medpc, read_table, response_rate, single_trials, summarise

_PER_TRIAL, _PER_SESSION, _SUBJECTS = 73, 47, 13
_CODES = {"response": ".100", "probe": ".530", "trial_end": ".330"}
_RATS = HERE.parent / "config" / "rats" / "peak.json"


def _trials(responses: int) -> pd.DataFrame:
    trial = np.arange(responses) // _PER_TRIAL
    times = np.random.default_rng(responses).normal(65, 25, responses).clip(0, 179.9).round(3)
    session = trial // _PER_SESSION
    rows = {"subject": session % _SUBJECTS, "session": session // _SUBJECTS, "trial": trial}
    rows |= {"trial_type": "probe", "interval_s": 60, "duration_s": 180, "time_s": times}
    return pd.DataFrame(rows).sort_values(["trial", "time_s"])


def _export(trials: pd.DataFrame) -> str:
    lines = []
    for (subject, day), session in trials.groupby(["subject", "session"]):
        tokens = []
        for number, (_, times) in enumerate(session.groupby("trial").time_s):
            onset = 200_000 * number
            presses = (f"{onset + round(1000 * time)}.100" for time in times)
            tokens += [f"{onset}.530", *presses, f"{onset + 180_000}.330"]
        lines += [
            f"Start Date: 01/{day + 1}/20",
            f"Subject: {subject}",
            "Start Time: 9:00:00",
            "C:",
        ]
        lines += [f"{i}: {' '.join(tokens[i : i + 5])}" for i in range(0, len(tokens), 5)]
    return "\n".join(lines)


def _reading(folder: Path) -> Iterator[Row]:
    medpc = partial(read_medpc, array="C", seconds_per_tick=0.001, interval_s=60, **_CODES)
    seconds = {}
    for size in 250_000, 1_000_000:
        trials = _trials(size)
        trials.to_csv(folder / "table", index=False)
        (folder / "Med-PC export").write_text(_export(trials))
        rates = []
        for name, read in ("table", read_table), ("Med-PC export", medpc):
            seconds[name, size], found = cpu_seconds(partial(read, folder / name), 2)
            assert len(found) == size
            rates.append(response_rate(found))
        np.testing.assert_allclose(*rates)
    bare, _ = cpu_seconds(partial(pd.read_csv, folder / "table"))
    for name in "table", "Med-PC export":
        small, large = seconds[name, 250_000], seconds[name, 1_000_000]
        context = f"pandas.read_csv alone, with no checks: {bare:.2f} s" * (name == "table")
        yield Row(f"Read a {name} of a million responses", context, large, "s", at_most=5)
        measured = f"{large:.2f} s against {small:.2f} s"
        yield Row("The same, against a quarter of it", measured, large / small, at_most=5)
    yield Row("Its response rates", "", cpu_seconds(partial(response_rate, found))[0], "s")
    yield Row("All its measures", "", cpu_seconds(partial(summarise, found), 1)[0], "s")


def _limits(folder: Path) -> Iterator[Row]:
    """Whole processes, imports included: a lab's many small files, and one very large table."""
    (folder / "raw").mkdir()
    # As many sessions as the peak rats' baseline has, with twice its events.
    for key, session in _trials(334 * _PER_SESSION * _PER_TRIAL).groupby(["subject", "session"]):
        (folder / "raw" / str(key)).write_text(_export(session))
    start = "from timingnets.behaviour import *; summarise("
    options = _CODES | {"array": "C", "seconds_per_tick": 0.001, "interval_s": 60}
    usage = usage_of_python(f"{start}read_medpc({str(folder / 'raw')!r}, **{options}))")
    yield Row("Read and measure 334 Med-PC files", "", usage.cpu_seconds, "s", at_most=3)
    with (folder / "table").open("w") as file:
        for part in range(10):
            rows = _trials(1_000_000)
            rows.assign(session=rows.session + 100 * part).to_csv(
                file, index=False, header=not part
            )
    usage = usage_of_python(f"{start}read_table({str(folder / 'table')!r}))")
    measured = f"{usage.cpu_seconds:.1f} CPU s"
    yield Row(
        "Read and measure ten million rows", measured, usage.peak_megabytes, "MB", at_most=1500
    )


def _every_pair(times: np.ndarray) -> tuple[float, float]:
    """The usual exhaustive fit: the index at every pair of responses, as one NumPy array."""
    excess = np.arange(len(times)) - times * len(times) / 180
    start, stop = divmod(np.triu(excess - excess[:, None]).argmax(), len(times))
    return times[start], times[stop]


def _single_trials() -> Iterator[Row]:
    trials = _trials(2000 * _PER_TRIAL)
    ours, runs = cpu_seconds(partial(single_trials, trials))
    by_trial = trials.groupby("trial").time_s
    theirs, pairs = cpu_seconds(lambda: [_every_pair(times.to_numpy()) for _, times in by_trial])
    assert (runs[["start", "stop"]].to_numpy() == pairs).mean() > 0.999  # but for ties
    measured = f"{ours:.3f} s against {theirs:.3f} s"
    yield Row(
        "Starts and stops of 2,000 probes, against every pair in NumPy",
        measured,
        theirs / ours,
        at_least=2,
    )


def _psychometric() -> Iterator[Row]:
    random = np.random.default_rng(0)
    durations = random.choice(np.geomspace(0.4, 1.6, 7), 45 * 336)
    rows = {"subject": np.arange(45).repeat(336), "duration_s": durations}
    trials = read_table(
        pd.DataFrame(rows).assign(long=random.logistic(0.8, 0.1, 45 * 336) < durations)
    )
    seconds, _ = cpu_seconds(partial(summarise, trials, lapses=True))
    yield Row("Psychometric functions of 45 subjects, with lapses", "", seconds, "s", at_most=2)


def _fits() -> Iterator[Row]:
    for scaling in "none", "learned_rates":
        for folds, what in (0, "one fit"), (8, "nine fits, each rat held out in turn"):
            usage = usage_of_python(
                f"import timingnets; timingnets.simulate('animal_fit', 'fit', folds={folds},"
                f"dataset={str(_RATS)!r}, scaling={scaling!r})"
            )
            measured = f"one core; {usage.cpu_seconds:.1f} CPU s, {usage.peak_megabytes:.0f} MB"
            work = f"Three parameters to eight rats, scaling {scaling}: {what}"
            yield Row(work, measured, usage.wall_seconds, "s", at_most=None if folds else 60)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _reading(Path(folder))
        yield from _limits(Path(folder))
    yield from _single_trials()
    yield from _psychometric()
    yield from _fits()
