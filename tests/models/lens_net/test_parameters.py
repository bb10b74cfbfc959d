import pytest

from tests.models.lens_net.experiments import EXAMPLES, FOLLOWER, MACHINE, groups, small
from timingnets import InputError, simulate


@pytest.mark.parametrize(
    ("settings", "name", "cause"),
    [
        (FOLLOWER, "clamp_strength", "the type is not `boltzmann`"),
        (FOLLOWER, "learning_rate", "there are no updates"),
        (FOLLOWER | {"type": "srn"}, "dt", "no group integrates"),
        (FOLLOWER | {"type": "srn"}, "history_length", "does not learn through time"),
        (FOLLOWER | {"type": "srn", "updates": 1}, "train_group_crit", "give a group a"),
        (MACHINE | {"init_gain": 1}, "anneal_time", "are the same"),
    ],
)
def test_sweeping_a_parameter_that_has_no_effect_is_refused(settings, name, cause):
    values = [1, 2] if name == "history_length" else [0.5, 1]
    with pytest.raises(InputError, match=cause):
        simulate("lens_net", "examples", grid={name: values}, **settings)


def test_a_boltzmann_machine_has_no_gradient_to_check():
    with pytest.raises(InputError, match="does not follow its error's gradient"):
        simulate("lens_net", "gradient", **MACHINE)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"examples": "none.ex"}, "examples: there is no such file"),
        ({"examples": EXAMPLES / "steps.ex"}, r"steps.ex, line 4, column 19: .* no input unit 1"),
        ({"examples": EXAMPLES / "lens_sequence.yaml"}, "line 3, column 1: expected"),
        ({"traced_example": 1}, "follow.ex has 1 examples"),
        ({"scaled_group": "ou"}, "did you mean 'out'"),
        ({"scaled_unit": 1}, "scaled_unit: group 'out' has 1 units"),
        ({"ticks_per_interval": 0}, "ticks_per_interval: must be greater"),
        ({"history_length": 0}, "history_length: must be greater"),
        ({"intervals": 10**9}, "the limit is 100,000,000"),
        ({"projections": ["in out"]}, "sender -> receiver"),
        ({"projections": ["in -> outt"]}, "did you mean 'out'"),
        ({"projections": ["out -> in"]}, "an input group takes no links"),
        ({"projections": ["in -> out", "in->out"]}, "given twice"),
        (groups(size=2, biases=None), "needs 2 rows of 1 weights"),
        (groups(size=2), "biases: has 1 values for 2 units"),
        (groups(name="in"), "two groups are called 'in'"),
        (groups(kind="hidden"), "needs a group with `kind: output`"),
        (groups(kind="hidden", criterion="none"), "applies only to output groups"),
        (groups(kind="elman", biases=None), "source: is missing"),
        (groups(dtscale=2), "did you mean 'dt_scale'"),
    ],
)
def test_bad_input_names_its_place_and_cause(changes, message):
    with pytest.raises(InputError, match=message):
        small("lens_sequence", **changes)
