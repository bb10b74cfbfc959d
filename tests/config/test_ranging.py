import pytest

from timingnets import InputError, judge, simulate

STUDY = """\
studies: []
experiments:
  taught:
    model: set
    protocol: peak
    grid: {memory_bias: [1, 1.5], interval: [12, 30]}
  brief: {model: set, protocol: peak, set: {trials: 7}, grid: {memory_bias: [1, 1.5]}}
  other: {model: set, protocol: peak}
claims:
  timely:
    says: With a bias of {memory_bias}, it peaks on time.
    basis: tuned
    test: peaks_on_time
    reads: taught
    control: {name: "Brief training at {memory_bias}", reads: brief}
    over:
      memory_bias: VALUES
"""
BOTH = STUDY.replace("VALUES", "[1, 1.5]")


def picked(reads):
    return [(reading.experiment, reading.at) for reading in reads.values()]


def test_each_value_is_a_claim_with_its_own_runs_and_words(load):
    config = load(under=BOTH)
    assert config.entries_of("mine", "claims") == ["timely", "timely_1_5"]
    for claim, value in zip(config.claims.values(), ("1", "1.5"), strict=True):
        own = claim.settings
        assert own.says == f"With a bias of {value}, it peaks on time."
        assert own.control.name == f"Brief training at {value}"
        assert picked(own.reads) == [("taught", {"memory_bias": value})]
        assert picked(own.control.reads) == [("brief", {"memory_bias": value})]


def test_a_value_may_have_keys_of_its_own(load):
    own = "{1: , 1.5: {basis: prediction, control: {name: x, reads: other}}, 2: {reads: other}}"
    text = STUDY.replace("VALUES", own).replace("{reads: other}", "{reads: other, control: null}")
    first, second, third = (claim.settings for claim in load(under=text).claims.values())
    assert (first.basis, second.basis, third.control) == ("tuned", "prediction", None)
    assert picked(second.control.reads) == picked(third.reads) == [("other", {})]


def test_an_overlay_edits_and_removes_each_by_its_id(load):
    claims = load("claims: {timely: null, timely_1_5: {basis: built_in}}", under=BOTH).claims
    assert {name: c.settings.basis for name, c in claims.items()} == {"timely_1_5": "built_in"}
    with pytest.raises(InputError, match=r"a.yaml:1: claims.timely_1_5.basis"):
        load("claims: {timely_1_5: {basis: guessed}}", under=BOTH)
    changed = load("experiments: {taught: {set: {memory_bias: 2}}}", under=BOTH).claims
    assert all("taught was changed" in claim.change for claim in changed.values())


def test_each_value_gets_its_own_verdict(tmp_path):
    (study := tmp_path / "mine.yaml").write_text(BOTH)
    grid = {"memory_bias": [1, 1.5], "interval": [30]}
    runs = simulate("set", "peak", grid=grid, replicates=64)
    verdicts = [judge(name, runs, study=study).verdict for name in ("timely", "timely_1_5")]
    assert verdicts == ["reproduced", "differs"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STUDY.replace("VALUES", "[1, 3]"), r":\d+: claims.timely.reads: taught has no .* of 3"),
        (STUDY.replace("VALUES", "{1: , 1.5: {bases: x}}"), r":17: .*memory_bias.1.5.bases"),
        (STUDY.replace("VALUES", "[1, 1]"), "has a value twice"),
        (STUDY.replace("VALUES", "[]"), "takes from 1 to"),
        (STUDY.replace("VALUES", "1"), "takes a list of values"),
        (STUDY.replace("VALUES", "{1: tuned}"), "takes the keys that differ"),
        (STUDY.replace("memory_bias: VALUES", "memory_bais: [1]"), "did you mean 'memory_bias'"),
        (BOTH + "      interval: [12]", "takes one axis"),
        (BOTH + "  timely_1_5: {basis: tuned}", "timely_1_5, which another claim has"),
        (BOTH.replace("    reads: taught\n", ""), "reads: is missing"),
        (
            BOTH.replace("reads: taught", "reads: {experiment: taught, at: {memory_bias: 1}}"),
            "`at` must leave it out",
        ),
    ],
    ids=lambda given: given if "\n" not in given else "",
)
def test_a_mistyped_range_is_refused_at_its_place(load, text, message):
    with pytest.raises(InputError, match=message):
        load(under=text)
