import os
import subprocess
import sys
from pathlib import Path

import xarray as xr

from timingnets import open_store

STORE = next((Path(__file__).parent / "formats").glob("*.nc"))


def test_our_files_alone_go_without_locks(tmp_path):
    script = f"""
import fcntl, os, shutil, timingnets, h5py

def is_locked(path):
    with open(path) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False

ours = timingnets.open_store(shutil.copy({str(STORE)!r}, "ours.nc"))
theirs = h5py.File("theirs.h5", "w")
print(is_locked("ours.nc"), is_locked("theirs.h5"))
"""
    env = {name: value for name, value in os.environ.items() if name != "HDF5_USE_FILE_LOCKING"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=env)
    assert printed.split() == [b"False", b"True"]


def test_xarray_may_have_a_store_open_too():
    with open_store(STORE) as first, xr.open_dataset(STORE) as plain, open_store(STORE) as second:
        xr.testing.assert_equal(first, plain)
        xr.testing.assert_equal(second.copy(deep=True), plain)
