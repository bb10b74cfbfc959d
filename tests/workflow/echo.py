"""A plug-in that compiles nothing, and returns the number in a file. Each point is a shard."""

ECHO = """\
from pathlib import Path

import timingnets as tn

HERE = Path(__file__).parent


class Parameters(tn.Settings):
    n: tn.Count = tn.parameter(1, "1", "Which file to read")


@tn.protocol(tn.Protocol(
    tn.Model("echo", "Echo"), "once", "Echo", Parameters, lambda p: tn.Cost(8, 8),
    {"y": tn.Variable("y")}, {}, "y",
))
def run(runs):
    with open(HERE / "ran", "a") as log:
        log.writelines(f"{run.parameters.n}" for run in runs)
    return [tn.Result({"y": float((HERE / f"level-{r.parameters.n}").read_text())}) for r in runs]


@tn.claim
def is_high(runs):
    least = HERE / f"{'least'}"
    low = float(least.read_text()) if least.exists() else 0
    return [tn.Check("y", tn.exact(float(runs["y"].mean())), low=low)]
"""
ECHO_STUDY = """\
plugins: [echo.py]
experiments:
  first: {model: echo, protocol: once, grid: {n: [1]}}
  third: {model: echo, protocol: once, set: {n: 3}}
claims:
  is_high: {says: It is high., basis: prediction, reads: {experiment: third}}
"""
