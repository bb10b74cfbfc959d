import pytest

from timingnets.config.labels import labels_meant, labels_of


@pytest.mark.parametrize(
    ("values", "typed", "meant"),
    [
        ([0.001, 0.01], "1e-3", 0.001),
        ([2, 10], ["10.0", "2"], [10, 2]),
        ([False, True], "yes", True),
        ([[0.0, 1.0], [0.0, 2.0]], ["0.0", "2"], "[0, 2]"),
        (["leaky", "critical"], "leaky", "leaky"),
    ],
)
def test_a_label_is_found_however_it_is_typed(values, typed, meant):
    assert labels_meant(labels_of(values), typed) == meant


def test_an_absent_label_is_named():
    with pytest.raises(LookupError, match="3"):
        labels_meant([2, 10], "3.0")
