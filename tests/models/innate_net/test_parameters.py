import pytest

from timingnets import simulate
from timingnets.errors import InputError


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"trial_ms": 2000}, "trial_ms: the training window is outside the trial"),
        ({"trial_ms": 3000, "training_ms": 2900}, "training_ms: .*outside the trial"),
        ({"training_ms": 1000}, "interval_ms: 2000 is outside the training window"),
        ({"peak_times_ms": [3000]}, "peak_times_ms: 3000 is outside"),
        ({"test_noises": [1, 1]}, "test_noises: .*twice"),
        ({"plastic_units": 801}, "plastic_units: .*more plastic units"),
        ({"size": 10_000, "density": 0.5}, "size: .* GB"),
    ],
)
def test_bad_input_is_refused_by_name(changes, message):
    with pytest.raises(InputError, match=message):
        simulate("innate_net", "timing", **changes)
