import pytest

from tests.typed import pair_of
from timingnets import InputError, plot, simulate
from timingnets.config.packaged import packaged_datasets

RATS = {"dataset": "peak_rats", "seconds_per_step": 5, "training_trials": 50, "test_nets": 1}
BRIEF = RATS | {"search": {}, "descriptive_ramp": True, "candidates": 2, "nets": 1, "folds": 0}


@pytest.mark.parametrize("timer", ["set", "bet", "let", "hybrid_let", "spectral", "diffusion"])
def test_no_timer_fits_a_ramp_unasked(timer):
    pair = pair_of("animal_fit", "fit", dataset=packaged_datasets()["peak_rats"], timer=timer)
    assert pair.task.search and not any("ramp" in name for name in pair.task.search)


@pytest.mark.filterwarnings("ignore:.*has no effect")
def test_every_model_in_a_comparison_has_the_ramp_or_none_does():
    timers = {"timer": ["set", "timing_net"]}
    both = simulate("animal_fit", "fit", grid=timers, **BRIEF)
    assert both.estimate.sel(searched="descriptive_ramp").count() == 2
    plain = simulate("animal_fit", "fit", timer="set", search={}, **RATS)
    assert both.fit_error.sel(timer="set").mean() < 0.8 * plain.fit_error.mean()
    with pytest.raises(InputError, match="timing_net has no `ramp`"):
        simulate("animal_fit", "fit", grid=timers, search={"ramp": [0, 1]}, **RATS)
    given = BRIEF | {"descriptive_ramp": False, "search": {"noise": [0.1, 0.3]}}
    without = simulate("animal_fit", "fit", timer="diffusion", **given)
    with pytest.raises(InputError, match="to every fitted model in a figure, or to none"):
        plot("animals.held_out", {"rivals": both, "mine": without})
