import numpy as np
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from timingnets.core.runs import Result
from timingnets.running.blocks import join, stack

DIMS = {"level": ("time", "name"), "extra": ()}
labels = st.tuples(
    st.lists(st.integers(0, 8), min_size=1, max_size=4, unique=True),
    st.lists(st.sampled_from(["b", "a", "long"]), min_size=1, max_size=3, unique=True),
    st.booleans(),
)


@given(st.lists(labels, min_size=1, max_size=6))
def test_runs_with_any_labels_keep_their_values_and_are_padded_with_nan(runs):
    random, results = np.random.default_rng(0), []
    for times, names, has_extra in runs:
        values = {"level": random.random((len(times), len(names)))} | (
            {"extra": 1} if has_extra else {}
        )
        results.append(Result(values, {"time": np.array(times) * 0.1, "name": names}))
    block = join(stack(results, range(len(runs)), DIMS), len(runs), DIMS)
    for run, (times, names, has_extra) in enumerate(runs):
        level = xr.DataArray(block.values["level"][run], block.coords, DIMS["level"])
        found = level.sel(time=np.array(times) / 10, name=names)
        np.testing.assert_array_equal(found, results[run].values["level"])
        assert level.count() == found.size
        assert has_extra == ("extra" in block.values and block.values["extra"][run] == 1)
