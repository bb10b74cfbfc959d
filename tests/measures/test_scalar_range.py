import numpy as np
import xarray as xr

from timingnets import simulate
from timingnets.measures import scalar_range as scalar


def test_relative_time_keeps_the_measures_of_the_full_curves():
    given = {"grid": {"interval": [4, 12, 35, 120, 360]}, "replicates": 4, "scaling": "multi_rate"}
    full, sampled = (simulate("timing_net", name, **given) for name in ("peak", "relative_peak"))
    means = [scalar.probe_curves(runs).mean("replicate") for runs in (full, sampled)]
    for measure in scalar.superposition, scalar.peak_step, scalar.width_ratio, scalar.tail_level:
        np.testing.assert_allclose(*map(measure, means), 0.02, 1e-9, equal_nan=False)
    np.testing.assert_array_equal(sampled.run_peak_step, full.response.idxmax("step"))
    np.testing.assert_allclose(sampled.run_early_level, scalar.early_level(full.response))


def test_a_usable_range_needs_each_part_of_the_scalar_test():
    times = np.arange(1, 361) / 120

    def range_of(peaks, widths, dying=0):
        rows = [np.exp2(-((2 * (times - p) / w) ** 2)) for p, w in zip(peaks, widths, strict=True)]
        coords = {"interval": [100, 200, 400, 800, 1600], "relative_time": times}
        alike = xr.DataArray(rows, coords).expand_dims(replicate=5)
        return scalar.usable_range(
            alike.where(
                (alike.interval != dying) | xr.DataArray(np.arange(5) > 0, dims="replicate"), 0
            )
        )

    assert range_of([1] * 5, [0.8] * 5) == (100, 1600)
    assert range_of([1, 0.5, 1, 1, 1], [0.8] * 5) == (400, 1600)
    assert range_of([1] * 5, [0.8] * 5, dying=1600) == (100, 800)
    assert range_of([0.5] * 5, [0.8] * 5) is None
    assert range_of([1] * 5, [0.1, 0.1, 0.1, 0.05, 0.05]) == (100, 400)
    assert range_of([0.9, 0.9, 0.9, 1.1, 1.1], [0.6] * 5) == (100, 400)


def test_a_silent_curve_is_not_quiet_at_first_even_at_the_shortest_intervals():
    curve = xr.DataArray([[0, 1, 0], [0, 0, 0]], {"step": [1, 2, 3], "interval": 2}, ("a", "step"))
    np.testing.assert_array_equal(scalar.early_level(curve), [0, np.nan])
