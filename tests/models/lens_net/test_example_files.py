import pytest

from tests.models.lens_net.experiments import MISHAPS, NET
from timingnets import InputError
from timingnets.ticks import Network, Simulator, Training, parse_examples, read_examples

LENS = {"check_examples": False}


@pytest.mark.parametrize("kind", ["standard", "continuous"])
def test_a_file_whose_group_names_all_differ_from_the_nets_is_refused(run, kind):
    with pytest.raises(InputError, match=r"groups.ex, line 1, column 11: none of .* from: in"):
        run("groups.ex", type=kind, updates=0)
    with pytest.raises(InputError, match="none of the file's inputs"):
        Simulator(Network(type=kind, **NET)).run(read_examples(MISHAPS / "groups.ex"))
    assert run("groups.ex", type=kind, **LENS)["ignored_ranges"] == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("I: 1 0 T: (output) 1;", "none of the file's targets .* did you mean 'out'"),
        ("I: (out) 1 T: 1;", "none of the file's inputs"),
        ("I: 1 0;", "no targets to train on"),
        ("T: 1;", "no inputs to train on"),
        ("defT:-; I: 1 0;", "no target to train on: all are NaN"),
        ("I: 1 0 T: -;", "no target to train on: all are NaN"),
        ("grace:2; I: 1 0 T: 1;", "ends within its graceTime"),
    ],
)
def test_training_on_a_set_that_gives_the_net_no_input_or_no_target_is_refused(run, text, cause):
    with pytest.raises(InputError, match=cause):
        run(text)
    with pytest.raises(InputError, match=cause):
        Simulator(Network(**NET)).train(parse_examples(text), Training(updates=1))


def test_a_semicolon_too_many_is_not_taken_for_an_example(run):
    with pytest.raises(InputError, match="line 1, column 13: this ; makes an example"):
        run("I: 0 0 T: 1;;")
    assert run("I: 0 0 T: 1; name:rest ;").sizes["example"] == 2


def test_a_test_file_is_checked_as_the_training_file_is(run):
    with pytest.raises(InputError, match=r"test_examples: .*none of the file's inputs"):
        run("copy.ex", test_examples=MISHAPS / "groups.ex")


def test_an_event_that_nothing_would_end_is_refused(run):
    with pytest.raises(InputError, match=r"line 2, column 1: .* never reaches its maxTime"):
        run("max:-; [max:2] I: 1 0 T: 1;\nI: 0 1 T: 0;")


@pytest.mark.parametrize("text", ["min:3; I: 1 0 T: 1;", "[min:3] I: 1 0 T: 1;"])
def test_a_min_time_that_the_default_max_time_would_cut_is_refused(run, text):
    with pytest.raises(InputError, match="minTime of 3, but the default maxTime of 1"):
        run(text)
    assert run(text, max_time=3)["example_ticks"] == 3
