"""Shards of any cut and any lengths merge into what was simulated."""

import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from timingnets import open_store
from timingnets.running.blocks import Block
from timingnets.store import chunks
from timingnets.store.merging import merge
from timingnets.store.shards import write_shard

DIMS = {"response": ["step"]}


def merged(folder, pieces, points, replicates):
    """Each piece is a point, its first replicate, its first step and its responses."""
    layout = {
        "axes": [("interval", list(range(points)))],
        "replicates": replicates,
        "dependent": {},
        "described": {name: {} for name in ("interval", "replicate", "step", "response")},
        "dims": DIMS,
        "attrs": {"parameters": "long " * 9000, "seed": 1, "results_id": "this very result"},
    }
    shards = []
    for index, (point, first, step, values) in enumerate(pieces):
        block = Block({"response": values}, {"step": step + np.arange(values.shape[1])})
        write_shard(folder / f"{index}.nc", block, DIMS)
        shards.append((folder / f"{index}.nc", [[point, point + 1], [first, first + len(values)]]))
    merge(folder / "store.nc", layout, shards)
    return folder / "store.nc"


@given(st.integers(0, 10_000), st.sampled_from([1, 7, 64, 32_768]))
def test_ragged_shards_land_at_their_labels(tmp_path_factory, seed, chunk_values):
    random, pieces, expected = np.random.default_rng(seed), [], np.full((2, 10, 30), np.nan)
    for point in range(2):
        block = random.choice([3, 4, 6, 10])
        for first in range(0, 10, block):
            step, length = random.integers(0, 10), random.integers(1, 20)
            values = random.normal(size=(min(block, 10 - first), length))
            expected[point, first : first + block, step : step + length] = values
            pieces.append((point, first, step, values))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "_CHUNK_VALUES", chunk_values)
        path = merged(tmp_path_factory.mktemp("merge"), pieces, 2, 10)
    with open_store(path) as store:
        np.testing.assert_array_equal(store.response.reindex(step=range(30)), expected)


@pytest.fixture
def padded(tmp_path):
    """Short runs beside one that is 10,000 times as long."""
    values = np.random.default_rng(1).random
    pieces = [(point, 0, 0, values((1, 10 if point else 100_000))) for point in range(20)]
    return merged(tmp_path, pieces, 20, 1)


def test_padding_takes_no_room_and_a_store_begins_with_what_made_it(padded):
    assert padded.stat().st_size < 1.2 * 8 * 100_000
    head = padded.read_bytes()[:4096]  # all that a receipt looks at
    assert b"this very result" in head
    assert np.__version__.encode() in head


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R, with ncdf4")
def test_r_reads_a_store_without_a_warning(padded):
    script = f"""
        if (!requireNamespace("ncdf4", quietly = TRUE)) quit(status = 77)
        file <- ncdf4::nc_open("{padded}")
        cat(ncdf4::ncatt_get(file, 0)$seed, sum(ncdf4::ncvar_get(file, "response"), na.rm = TRUE))
    """
    done = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("needs R's ncdf4")
    assert not done.stderr
    with open_store(padded) as store:
        expected = [1, float(store.response.sum())]
    assert list(map(float, done.stdout.split())) == pytest.approx(expected)
