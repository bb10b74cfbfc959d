import pytest

import timingnets
from timingnets import InputError, battery_table, simulate
from timingnets.figures.checking import text_problems


def test_every_set_of_values_has_a_label_of_its_own():
    small = {"phenomena": "mixed_intervals", "subjects": 2}
    stores = {
        "both": simulate(["set", "bet"], "battery", replicates=2, **small),
        "again": simulate("set", "battery", threshold=0.2, **small),
        "swept": simulate("set", "battery", grid={"memory_size": [1, 9]}, **small),
        "net": simulate("timing_net", "battery", variant="extended", **small),
    }
    assert battery_table(stores).model.tolist() == [
        "set",
        "bet",
        "set (again)",
        "set (memory_size 1)",
        "set (memory_size 9)",
        "timing_net (extended)",
    ]
    for kind, options in ("battery.matrix", {}), ("battery.curves", {"task": "mixed"}):
        page = timingnets.plot(kind, stores, **options)
        assert page.table.model.nunique() == 6
        assert text_problems(page) == []
    with pytest.raises(InputError, match="none of these models has done gaps"):
        timingnets.plot("battery.curves", stores, task="gaps")


def test_a_curves_band_is_the_standard_error_across_subjects():
    def error(subjects):
        runs = timingnets.simulate("set", "battery", phenomena="mixed_intervals", subjects=subjects)
        table = timingnets.plot("battery.curves", runs, task="mixed").table
        return table.standard_error.mean()

    assert error(16) / error(64) == pytest.approx(2, rel=0.2)
