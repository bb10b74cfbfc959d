"""ReservoirPy on the network and trials in an .npz file. Prints timings and results as JSON.

Its node is s <- (1 - a) s + a tanh(W s + W_in v). With a = dt / tau and v the low-passed input,
the argument of its tanh is the poster's x, so the poster's rates follow from s. That conversion
is not timed. Nor is compiling: simulation and Ridge are timed by the slope between two sizes.
"""

import json
import sys
import time
import warnings

import jax
import numpy as np
from jax.experimental.sparse import BCSR
from reservoirpy import nodes
from reservoirpy.jax import nodes as jax_nodes
from scipy import signal, sparse

warnings.simplefilter("ignore")
work = dict(np.load(sys.argv[1]))
share, alpha, trained = (work[name].item() for name in ("share", "alpha", "trained"))
weights, targets = work["weights"], work["targets"][..., None]
inputs = signal.lfilter([share], [1, share - 1], work["inputs"], axis=1)[..., None]
FEW, MANY = (2, 42) if len(weights) < 500 else (2, 14)


def reservoir(library, matrix, dtype):
    win = work["input_weights"][:, None].astype(dtype)
    return library.Reservoir(len(win), W=matrix, Win=win, lr=share, dtype=dtype)


def rates_of(trial):
    states = reservoir(nodes, sparse.csr_array(weights), float).run(trial)
    return signal.lfilter([1 / share, 1 - 1 / share], [1], states, axis=0)


def seconds_a_trial(function):
    def least(count):
        times = []
        for _ in range(2):
            start = time.process_time()
            jax.block_until_ready(function(count))
            times.append(time.process_time() - start)
        return min(times)

    return (least(MANY) - least(FEW)) / (MANY - FEW)


def simulation_seconds():
    singles = weights.astype(np.float32)
    routes = {
        "NumPy sparse": (nodes, sparse.csr_array(weights), float),
        "NumPy dense": (nodes, weights, float),
        "JAX sparse": (jax_nodes, BCSR.fromdense(singles), np.float32),
        "JAX dense": (jax_nodes, jax.numpy.asarray(singles), np.float32),
    }
    seconds = {}
    for name, (library, matrix, dtype) in routes.items():
        node, given = reservoir(library, matrix, dtype), inputs.astype(dtype)
        seconds[name] = len(inputs) * seconds_a_trial(lambda n, r=node, x=given: r.run(x[:n]))
    return seconds


def ridge_seconds(rates):
    seconds = {}
    for name, library, as_array in (
        ("NumPy", nodes, np.asarray),
        ("NumPy float32", nodes, np.float32),
        ("JAX", jax_nodes, jax.numpy.asarray),
    ):
        x, y = as_array(rates), as_array(targets)

        def fit(count, library=library, x=x, y=y):
            return library.Ridge(alpha, fit_bias=False).fit(x[:count], y[:count]).Wout

        seconds[name] = trained * seconds_a_trial(fit)
    return seconds


def main():
    first = np.array([rates_of(trial) for trial in inputs[:MANY]])
    # Its JAX RLS is a Python loop without jit, and slower. Each fit needs a fresh node.
    count, rls_seconds = work["rls_trials"].item(), np.inf
    for _ in range(2):
        rls, start = nodes.RLS(alpha, fit_bias=False), time.process_time()
        rls.fit(first[:count], targets[:count])
        rls_seconds = min(rls_seconds, (time.process_time() - start) * trained / count)
    ridge = nodes.Ridge(alpha, fit_bias=False)
    ridge.initialize(first[0], targets[0])
    ridge.master(ridge.worker(rates_of(inputs[i]), targets[i]) for i in range(trained))
    decisions = [ridge.run(rates_of(trial))[work["window"]].mean() for trial in inputs[trained:]]
    report = {
        "simulation_seconds": simulation_seconds(),
        "ridge_seconds": ridge_seconds(first),
        "rls_seconds": rls_seconds,
        "rls_weights": rls.Wout.ravel().tolist(),
        "ridge_weights": ridge.Wout.ravel().tolist(),
        "chose_long": (np.array(decisions) > 0).tolist(),
    }
    print(json.dumps(report))


main()
