"""The two public studies, against values that were computed independently of this package."""

import numpy as np
import pytest
import xarray as xr

from scripts.summarise_rats import CREDITS, read_study, write_summaries
from tests.behaviour.samples import CODES, RATS, SUMMARIES, needs_rats
from timingnets.behaviour import read_events, read_medpc, read_table, response_rate, summarise
from timingnets.behaviour.summary_file import read_summary
from timingnets.measures import curves
from timingnets.measures.comparison import superposition
from timingnets.measures.gaussian_ramp import gaussian_ramp

pytestmark = needs_rats


@pytest.fixture(scope="module")
def studies():
    """The peak study as the table of its complete probes, which the expected values are of."""
    probes = read_table(
        RATS / "rat_peak_buritica2019" / "peak_trials.csv",
        columns={"trial": "probe", "duration_s": "trial_s", "time_s": "response_times_s"},
        constants={"trial_type": "probe", "interval_s": 60},
        time_lists=True,
    )
    return {"peak": probes, "fixed_interval": read_study("fixed_interval", RATS).trials}


def pooled(trials):
    sessions = trials.subject.astype(str) + " " + trials.session.astype(str)
    return trials.assign(subject="all", session=sessions)


def test_every_probe_and_press_is_read(studies):
    trials = studies["peak"]
    assert trials.time_s.count() == 52_083
    assert trials.time_s.isna().sum() == 4
    assert len(trials[["subject", "session", "trial"]].drop_duplicates()) == 709
    assert studies["fixed_interval"].time_s.count() == 104_600


def test_the_pooled_peak_curve(studies):
    rate = response_rate(pooled(studies["peak"]))[0]
    assert curves.peak_time(rate, "time") == 67.5
    assert rate.max() == pytest.approx(58, abs=0.5)
    np.testing.assert_allclose(curves.half_height_times(rate, "time"), [43, 96], atol=1)
    trough = rate.sel(time=slice(100, None))
    assert trough.min() == pytest.approx(14, abs=0.6)
    assert trough.sel(time=[127.5, 132.5]).mean() == pytest.approx(14, abs=0.6)
    assert trough.sel(time=slice(150, None)).max() == pytest.approx(23, abs=0.6)
    fit = gaussian_ramp(rate, "time")
    assert 65 < fit.peak_time < 70
    assert fit.slope > 0


def test_starts_and_stops(studies):
    summary = summarise(studies["peak"], starts_and_stops="around_interval")
    assert summary.trials.sum() == 571
    median = summary.median()
    assert (median.start, median.stop) == pytest.approx((43, 99), abs=0.5)
    assert median.start_stop_correlation == pytest.approx(0.38, abs=0.01)
    assert median.middle_spread_correlation == pytest.approx(0.73, abs=0.01)
    assert median.start_spread_correlation == pytest.approx(0.03, abs=0.01)
    assert (summary.start_spread_correlation < -0.2).sum() == 2


TENTHS = {
    30: [0.01, 0.02, 0.05, 0.09, 0.15, 0.29, 0.47, 0.64, 0.84, 1],
    60: [0.02, 0.02, 0.04, 0.07, 0.15, 0.26, 0.42, 0.63, 0.84, 1],
    120: [0.01, 0.02, 0.04, 0.08, 0.17, 0.33, 0.51, 0.73, 0.89, 1],
}


@pytest.mark.parametrize("interval", TENTHS)
def test_fixed_interval_curves(studies, interval):
    trials = studies["fixed_interval"].query("interval_s == @interval")
    rate = response_rate(pooled(trials), interval / 10, trial_type="food")[0, :10]
    np.testing.assert_allclose(rate / rate[-1], TENTHS[interval], atol=0.012)
    counts = np.histogram(trials.time_s.dropna(), np.linspace(-1e-6, interval + 1e-9, 11))[0]
    np.testing.assert_allclose(rate / rate[-1], counts / counts[-1])


def test_fixed_interval_curves_superpose(studies):
    expected = np.sqrt(np.var(list(TENTHS.values()), axis=0).mean())
    found = superposition(summarise(studies["fixed_interval"]).rate.mean("subject"))
    assert found == pytest.approx(expected, abs=0.005)


def test_the_raw_export_against_a_count_of_its_tokens():
    path = RATS / "rat_peak_buritica2019" / "medpc_raw_M333_2018-04-26.txt"
    tokens = path.read_text().split("\nC:")[1].split("\nE:")[0].split()

    def count(*codes):
        return sum(token.endswith(codes) for token in tokens)

    trials = read_medpc(path, **CODES)
    between = trials.attrs["left_out"]["responses between trials"]
    assert trials.time_s.count() + between == count(".100", ".110") == 1105
    assert between == 1
    types = trials.groupby("trial").trial_type.first().value_counts()
    assert (types["food"], types["probe"]) == (count(".500", ".510"), count(".530", ".540"))


def test_the_raw_sessions_give_the_tables_probes(studies):
    rats = read_study("peak", RATS)
    probes = rats.trials.query("trial_type == 'probe' and duration_s == 180")
    assert len(probes[["subject", "session", "trial"]].drop_duplicates()) == 709
    # In the tick of a probe's start or end, the table goes by time and the reader by order.
    ours, theirs = (t.query("0 < time_s < 180") for t in (probes, studies["peak"]))
    for column in "subject", "session", "time_s":
        np.testing.assert_array_equal(ours[column], theirs[column])
    assert rats.sequence.pause_s.dropna().unique().tolist() == [10]


def test_the_second_studys_raw_session_gives_its_tables_trials(studies):
    trials = read_events(
        RATS / "rat_fi_guilhardi2007" / "EJ1433030.txt",
        file_name="EJ1{subject}0{session}",
        response=8,
        food_trial=[50, 51, 52],
        trial_end=19,
        interval_s={50: 30, 51: 60, 52: 120},
    )
    assert trials.pause_s.median() == pytest.approx(20, abs=0.2)
    own = studies["fixed_interval"].query("subject == '433' and session == 30")
    ours, theirs = (t.query("time_s < interval_s - 0.045").time_s for t in (trials, own))
    np.testing.assert_allclose(ours, theirs, atol=0.011)


def test_the_packaged_summaries_are_what_the_script_computes(tmp_path):
    write_summaries(RATS, tmp_path)
    for name in CREDITS:
        fresh, packaged = (read_summary(f / f"{name}.json") for f in (tmp_path, SUMMARIES))
        xr.testing.assert_allclose(fresh[0], packaged[0], atol=0.002)
        assert fresh[1].equals(packaged[1])
