"""When a built-in study's robustness rows stand, and how they are renewed."""

from dataclasses import replace

import pytest

from timingnets.config.loading import load_config
from timingnets.core import sources
from timingnets.jobs.renewal import KeptTable, sample
from timingnets.plan import kept_rows
from timingnets.plan.job import Job
from timingnets.plan.kept_rows import standing, still_asked
from timingnets.plan.questions import question_of
from timingnets.plan.robustness import nearby_jobs

STUDY = """\
studies: []
study: {tuned: [food_rate]}
experiments:
  net: {model: timing_net, protocol: peak, set: {trials: 50}, grid: {interval: [10, 20]}}
claims:
  one: {says: A, basis: built_in, test: TEST, reads: {experiment: net, at: {interval: 10}}}
  two: {says: B, basis: built_in, test: TEST, reads: net}
"""
PLUGIN = """\
import timingnets

@timingnets.claim
def kept_rows_test(runs, *, other=1.0):
    "Never run."
"""


@pytest.fixture
def configured(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "kept"
    if not folder.exists():
        folder.mkdir()
        (folder / "kept_test.py").write_text(PLUGIN)

    def config(old="", new=""):
        text = STUDY.replace(old, new).replace("TEST", "kept_rows_test")
        (folder / "mine.yaml").write_text(f"plugins: [kept_test.py]\n{text}")
        loaded = load_config(sources.workflow_root(), [folder / "mine.yaml"])
        return replace(loaded, studies={"mine": replace(loaded.studies["mine"], built_in=True)})

    return config


@pytest.fixture
def files(tmp_path, monkeypatch):
    paths = tmp_path / "robustness.csv", tmp_path / "questions.json"
    monkeypatch.setattr(kept_rows, "_files", lambda study: paths)
    return paths


def judged(value=1.0, verdict="reproduced"):
    point = {"value": value, "low": value - 0.05, "high": value + 0.05, "least": 0, "most": None}
    return {key: {"verdict": verdict, "checks": [{"points": [point]}]} for key in ("one", "two")}


def rows_of(jobs, verdict="reproduced"):
    return [
        {"id": name, "setting": job.task["setting"], "verdict": verdict, "measured": ""}
        for job in jobs
        for name in job.task["claims"]
    ]


def renewed(config, default):
    table = KeptTable(config, "mine", default)
    rows = rows_of(table.jobs(kept=False, missing=True))
    table.record(rows)
    assert not list(table.stale())
    return [(row["id"], row["setting"]) for row in rows]


def with_points(config, edit):
    net = config.experiments["net"]
    return replace(config, experiments={"net": replace(net, points=[*map(edit, net.points)])})


@pytest.mark.parametrize(
    ("old", "new", "still"),
    [
        ("says: A", "says: Reworded", {"one", "two"}),
        ("trials: 50}, grid", "trials: 5e1}, grid", {"one", "two"}),
        ("[10, 20]", "[10, 30]", {"one"}),
        ("trials: 50}, grid", "trials: 51}, grid", set()),
        ("studies: []", "studies: []\nseed: 2", set()),
        ("studies: []", "studies: []\nmodels: {timing_net: {food_rate: 0.0123}}", set()),
        ("protocol: peak, set", "protocol: peak, replicates: 9, set", set()),
        ("reads: net}", "reads: net, options: {other: 2}}", {"one"}),
        ("at: {interval: 10}", "at: {interval: 20}", {"two"}),
    ],
)
def test_rows_stand_while_the_question_is_the_same(configured, files, old, new, still):
    renewed(configured(), judged())
    config = configured(old, new)
    assert standing(still_asked(config, "mine"), judged()).keys() == still
    assert len(list(KeptTable(config, "mine", judged()).stale())) == 2 - len(still)
    assert {name for name, _ in renewed(config, judged())} == {"one", "two"} - still


def test_parameters_may_come_and_go_but_a_default_may_not_change(configured):
    config = configured()
    before = question_of(config, "one").as_data()

    def change(edit, since=before):
        return question_of(with_points(config, edit), "one").change_since(since)

    def without(name):
        return lambda point: {k: v for k, v in point.items() if k != name}

    assert not change(lambda point: point | {"brand_new": 1.0})
    assert not change(without("food_rate"))
    assert change(lambda point: point | {"food_rate": 0.0123}) == "food_rate changed"
    earlier = question_of(with_points(config, without("trials")), "one").as_data()
    assert change(dict, earlier) == "trials changed"  # new, and set by the config


def test_rows_fall_when_the_default_run_moves_even_by_small_steps(configured, files):
    config = configured()
    everything = renewed(config, judged())
    assert len(everything) == 8
    assert not standing(still_asked(config, "mine"), judged(verdict="differs"))
    assert not renewed(config, judged(1.1))
    assert "default run has moved" in next(KeptTable(config, "mine", judged(1.2)).stale())
    assert renewed(config, judged(1.2)) == everything


def test_only_the_missing_rows_are_run(configured, files):
    renewed(configured(), judged())
    table, _ = files
    table.write_text("".join(table.read_text().splitlines(keepends=True)[:-1]))
    assert renewed(configured(), judged()) == [("two", "food_rate +20%")]
    more = renewed(configured("[food_rate]", "[food_rate, {trials: [40]}]"), judged())
    assert more == [("one", "trials = 40"), ("two", "trials = 40")]
    assert "trials = 40" not in still_asked(configured(), "mine")["one"]["nearby"]
    assert len(list(KeptTable(configured(), "mine", judged()).stale())) == 2


def test_a_rerun_with_another_verdict_is_found(configured, files):
    renewed(configured(), judged())
    table = KeptTable(configured(), "mine", judged())
    jobs = table.jobs(kept=True, missing=False)
    assert not list(table.contradictions(rows_of(jobs)))
    assert len(list(table.contradictions(rows_of(jobs, "differs")))) == 8


def test_claims_share_the_runs_that_they_both_read(configured):
    jobs = nearby_jobs(configured(), "mine").values()
    assert [list(job.task["claims"]) for job in jobs] == [["one", "two"]] * 4


def test_samples_are_short_and_reach_every_job():
    jobs = [Job("nearby", str(seconds), {}, [], seconds) for seconds in (*range(1, 30), 200)]
    samples = [sample(jobs, 60, str(turn)) for turn in range(200)]
    assert {job.name for own in samples for job in own} == {job.name for job in jobs}
    assert all(len(own) == 1 or 45 < sum(job.seconds for job in own) <= 60 for own in samples)
