import json
import signal
import subprocess
import sys

import numpy as np
import pytest
import xarray as xr

from timingnets import InputError, simulate
from timingnets.protocols import find_model, model_names


def small(**given):
    return simulate("timing_net", "peak", **{"trials": 20, "interval": 5} | given)


def test_a_dataset_describes_itself():
    runs = small(grid={"hidden_size": np.array([2, 4]), "decay": (0.8, 0.9)}, replicates=3, seed=5)
    assert runs.response.dims == ("hidden_size", "decay", "replicate", "step")
    assert all({"units", "long_name"} <= runs[name].attrs.keys() for name in runs.variables)
    parameters = json.loads(runs.attrs["parameters"])
    assert (parameters["pause"], parameters["hidden_size"], runs.attrs["seed"]) == (80, [2, 4], 5)


def test_seeds_and_replicates_differ():
    first, second = (small(seed=seed, replicates=2).output_weights.values for seed in (1, 2))
    assert len({weights.tobytes() for weights in (*first, *second)}) == 4


def test_more_cores_give_the_same_numbers():
    given = {"grid": {"decay": [0.8, 0.9]}, "replicates": 1500}
    xr.testing.assert_identical(small(**given, cores=2), small(**given))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"decy": 1}, "decy: unknown parameter 'decy'; did you mean 'decay'?"),
        ({"trials": True}, "trials: must be a number, not true or false"),
        ({"decay": float("nan")}, "decay: must be a finite number"),
        ({"grid": {"decay": []}}, "grid.decay: the axis is empty"),
        ({"seed": -1}, "seed: must be greater than or equal to 0"),
        ({"replicates": 9e6, "interval": 200}, "Run it in the workflow"),
    ],
)
def test_bad_arguments_are_named(given, message):
    with pytest.raises(InputError) as refused:
        small(**given)
    assert message in str(refused.value)


@pytest.mark.parametrize("cores", [1, 2])
def test_long_work_shows_progress_and_stops_on_ctrl_c(cores):
    given = f"replicates=100_000, trials=20_000, cores={cores}, progress=True"
    call = f"simulate('timing_net', 'peak', {given})"
    command = [sys.executable, "-c", f"from timingnets import simulate; {call}"]

    def hear_ctrl_c():  # a background shell starts its jobs deaf to it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
    ) as work:
        try:
            assert any("/100000" in line for line in work.stderr)
            work.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in work.communicate(timeout=120)[1]  # it is an hour's work
        finally:
            work.kill()


@pytest.mark.parametrize("model", model_names())
def test_a_model_declares_all_that_a_store_needs(model):
    reserved = {"model", "protocol", "grid", "replicate", "replicates", "seed", "cores", "progress"}
    for protocol in find_model(model).protocols.values():
        parameters = protocol.parameters.model_fields
        names = [*parameters, *protocol.variables, *protocol.dimensions, *reserved]
        assert len(set(names)) == len(names)
        assert {dim for v in protocol.variables.values() for dim in v.dims} <= set(
            protocol.dimensions
        )
        assert protocol.variables[protocol.curve].dims
        assert all(field.description and field.json_schema_extra for field in parameters.values())


def test_a_plain_mean_across_runs_leaves_out_those_that_blew_up():
    grid = {"food_rate": [0.1, 1e300]}
    runs = simulate("timing_net", "peak", grid=grid, trials=20, interval=10, nodes="leaky")
    assert runs.diverged.squeeze().values.tolist() == [0, 1]
    assert runs.response.notnull().any(["replicate", "step"]).values.tolist() == [True, False]
