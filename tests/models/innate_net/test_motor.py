from tests.models.innate_net.samples import TINY
from timingnets import simulate


def test_each_input_draws_its_own_curve():
    small = {"size": 200, "drawing_ms": 200, "recurrent_trials": 5, "pulse_amplitude": 5}
    run = simulate("innate_net", "motor", **small, seed=1000).sel(condition="unperturbed")
    assert (run.final_error < 0.3).all()
    swapped = run.pen_target.values[0, ::-1, None]
    assert abs(run.pen.values[0] - swapped).mean() > 0.3


def test_a_perturbation_after_the_drawing_is_not_scored():
    late = simulate("innate_net", "motor", **TINY, drawing_ms=200).final_error
    assert late.isnull().all(["replicate", "pattern"]).values.tolist() == [False, True]
