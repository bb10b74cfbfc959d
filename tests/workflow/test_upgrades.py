"""A user upgrades NumPy between two runs."""

import json
import os

import numpy as np
import pytest

CONFIG = "config/config.yaml"


@pytest.fixture
def upgraded(project, monkeypatch):
    """A finished sweep of two shards, in an environment whose NumPy now calls itself 99."""
    project.with_tiny_shards().snakemake("size_curves")
    project.write("site/numpy-99.dist-info/METADATA", "Name: numpy\nVersion: 99\n")
    paths = [str(project / "site"), os.environ.get("PYTHONPATH", "")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(paths))
    return project


def numpy_of(project):
    return json.loads(project.store("sizes").attrs["libraries"])["numpy"]


def test_a_finished_store_stays_and_extending_it_stops_until_rerun_whole(upgraded):
    assert "Nothing to be done" in upgraded.snakemake("size_curves")
    before = upgraded.files()
    upgraded.edit(CONFIG, "[2, 10]", "[2, 5, 10]")
    output = upgraded.snakemake("size_curves", fails=True)
    assert f"numpy {np.__version__} and 99" in output
    assert "Rerunning it whole takes 9 runs, under 1 CPU s" in output
    assert "--forceall" in output
    assert "TIMINGNETS_MIX_LIBRARIES=1" in output
    assert upgraded.files() == before
    assert "store-decays" in upgraded.jobs("decays")  # other experiments are free to run
    upgraded.timingnets("run", "sizes", "--forceall")
    assert len(upgraded.jobs_logged()) == 4
    assert numpy_of(upgraded) == "99"


def test_a_user_who_accepts_the_mixture_keeps_the_old_runs(upgraded, monkeypatch):
    upgraded.edit(CONFIG, "[2, 10]", "[2, 5, 10]")
    monkeypatch.setenv("TIMINGNETS_MIX_LIBRARIES", "1")
    assert len(upgraded.jobs("sizes")) == 2
    assert numpy_of(upgraded) == f"{np.__version__}, 99"


def test_a_store_rerun_under_the_new_version_has_its_figure_redrawn(upgraded):
    upgraded.snakemake("sizes", "--forceall")
    assert upgraded.jobs("size_curves") == {"figure-size_curves"}
