"""Whatever a plug-in imports or reads, an edit to it gives new numbers under a new name."""

import sqlite3
import sys
from contextlib import closing

import h5py
import numpy as np
import pytest

from timingnets import InputError, load_plugins, simulate
from timingnets.core import footprints, watching

pytestmark = pytest.mark.usefixtures("own_plugins")

PLUGIN = """\
import importlib, json, os, pathlib, sqlite3, subprocess, sys
import h5py, numpy as np
import timingnets as tn

HERE = pathlib.Path(__file__).parent

class Parameters(tn.Settings):
    pass

def level():
    {body}

{at_load}

@tn.protocol(tn.Protocol(
    tn.Model("{name}", "Echo"), "once", "Echo", Parameters, lambda p: tn.Cost(1e-6, 8),
    dict(y=tn.Variable("y")), dict(), "y",
))
def run(runs):
    return [tn.Result(dict(y=float(level()))) for run in runs]
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def plugin(folder, body, name="echo", at_load=False):
    frozen = "LEVEL = level(); level = lambda: LEVEL" if at_load else ""
    write(folder / f"{name}.py", PLUGIN.format(name=name, body=body, at_load=frozen))
    return folder / f"{name}.py"


def result(path):
    load_plugins(path)
    runs = simulate(path.stem, "once")
    return runs.y.item(), runs.attrs["results_id"]


def text(name, form="{}"):
    return lambda folder, level, _: write(folder / name, form.format(level))


def hdf5(folder, level, _):
    with h5py.File(folder / "w1.h5", "w") as file:
        file["level"] = level


def database(folder, level, _):
    with closing(sqlite3.connect(folder / "db")) as connection:
        connection.execute(f"pragma user_version = {level}")


def appears(name, content=""):
    return lambda folder, level, _: level == 2 and write(folder / name, content)


IN_LIB = "sys.path.insert(0, str(HERE / 'lib')); "
WAYS = {
    "json": ("return json.loads((HERE / 'level').read_text())", text("level")),
    "numpy": ("return np.load(HERE / f'w{1}.npy')", lambda f, level, _: np.save(f / "w1", level)),
    "hdf5": ("with h5py.File(f'{HERE}/w{1}.h5') as file: return file['level'][()]", hdf5),
    "sqlite": (
        "return sqlite3.connect(f'{HERE}/db').execute('pragma user_version').fetchone()[0]",
        database,
    ),
    "a library in C, by a path": ("return unseen(str(HERE / f'w{1}'))", text("w1")),
    "a library in C, by joining": ("return unseen(os.path.join(HERE, f'w{1}'))", text("w1")),
    "a library in C, by a name": ("return unseen('w.bin')", text("w.bin")),
    "a program": ("return subprocess.check_output(['cat', f'w{1}'])", text("w1")),
    "a file that appears": ("return 1 + (HERE / 'more').exists()", appears("more")),
    "a listing": (
        "return len(list((HERE / 'nets').glob('*')))",
        lambda f, n, _: write(f / f"nets/{n}", ""),
    ),
    "a variable": ("return os.getenv('LEVEL')", lambda _, n, patch: patch.setenv("LEVEL", str(n))),
    "an import": ("import shapes; return shapes.N", text("shapes.py", "N = {}")),
    "a package": ("from lab import deep; return deep.N", text("lab/deep.py", "N = {}")),
    "sys.path": (IN_LIB + "from shapes import N; return N", text("lib/shapes.py", "N = {}")),
    "import_module": ("return importlib.import_module('shapes').N", text("shapes.py", "N = {}")),
    "a module that appears": (
        "try: return importlib.import_module('extra').N\n    except ImportError: return 1",
        appears("extra.py", "N = 2"),
    ),
    "runpy": (
        "import runpy; return runpy.run_path(f'{HERE}/values.py')['N']",
        text("values.py", "N = {}"),
    ),
}


@pytest.mark.parametrize("at_load", [True, False])
@pytest.mark.parametrize("way", WAYS)
def test_an_edit_to_what_a_plug_in_reads_is_seen(tmp_path, monkeypatch, way, at_load):
    body, save = WAYS[way]
    monkeypatch.chdir(tmp_path)
    level = [1]
    monkeypatch.setattr("builtins.unseen", lambda path: level[0], raising=False)
    save(tmp_path, 1, monkeypatch)
    path = plugin(tmp_path, body, at_load=at_load)
    first = result(path)
    module, footprint = sys.modules["echo"], watching.footprint(["echo"])
    assert first[0] == 1
    assert result(path) == first
    assert sys.modules["echo"] is module
    assert watching.is_accounted_for(["echo"])

    level[0] = 2
    save(tmp_path, 2, monkeypatch)
    assert not watching.is_accounted_for(["echo"])
    assert not footprint or footprints.changed(footprint)  # or else it is in the digest
    second = result(path)
    assert second[0] == 2
    assert second[1] != first[1]


@pytest.mark.parametrize(
    "body", ["from shapes import N; return N", "return importlib.import_module('shapes').N"]
)
def test_a_helper_and_its_data_count_for_each_plug_in_that_imports_it(tmp_path, body):
    write(tmp_path / "shapes.py", "N = int(open(__file__[:-3]).read())")
    write(tmp_path / "shapes", "1")
    paths = [plugin(tmp_path, body, name, at_load=True) for name in ("first", "second")]
    paths.append(plugin(tmp_path, "return 7", "other"))
    before = list(map(result, paths))
    write(tmp_path / "shapes", "2")
    load_plugins(paths[0])
    assert simulate("second", "once").y == 2
    after = list(map(result, paths))
    assert [level for level, _ in after] == [2, 2, 7]
    assert [old[1] == new[1] for old, new in zip(before, after, strict=True)] == [
        False,
        False,
        True,
    ]


def test_numbas_own_cache_does_not_keep_an_old_value(tmp_path):
    helper = "import numba\nN = int(open(__file__[:-3]).read())\n"
    write(tmp_path / "shapes.py", helper + "@numba.njit(cache=True)\ndef n():\n    return N\n")
    path = plugin(tmp_path, "import shapes; return shapes.n()")
    for level in 1, 2:
        write(tmp_path / "shapes", str(level))
        assert result(path)[0] == level


def test_what_a_plug_in_writes_or_never_reads_changes_nothing(tmp_path):
    path = plugin(tmp_path, "with open(HERE / 'log.txt', 'a') as log: return log.write('x')")
    first = result(path)
    write(tmp_path / "notes.txt", "Unread")
    path.write_text(f"# A comment\n{path.read_text()}")
    assert result(path) == first
    assert watching.footprint(["echo"]) == {}


def test_an_edited_plug_in_is_loaded_again_even_after_a_slip(tmp_path):
    first = result(plugin(tmp_path, "return 1"))
    with pytest.raises(InputError, match="SyntaxError"):
        load_plugins(plugin(tmp_path, "return ("))
    with pytest.raises(InputError, match="unknown model 'echo'"):
        simulate("echo", "once")
    second = result(plugin(tmp_path, "return 2"))
    assert (second[0], second[1] != first[1]) == (2, True)
    assert result(plugin(tmp_path, "return 1")) == first


def test_a_notebooks_new_numbers_get_a_new_name(monkeypatch):
    from timingnets.core import registry

    scope, names = {"__name__": "__main__", "__file__": "cell"}, []
    exec(PLUGIN.format(name="echo", body="return N", at_load=""), scope)
    try:
        for scope["N"] in 1, 2, 1:
            names.append(simulate("echo", "once").attrs["results_id"])
    finally:
        registry.remove({"__main__"})
    assert names[0] == names[2] != names[1]


@pytest.mark.parametrize(("folder", "start"), [("", ""), ("lib", IN_LIB)])
def test_two_helpers_of_one_name_are_refused(tmp_path, folder, start):
    for name, level in ("a", 0.25), ("b", 0.75):
        write(tmp_path / name / folder / "utils.py", f"N = {level}")
        plugin(tmp_path / name, start + "from utils import N; return N", name, at_load=True)
    assert result(tmp_path / "a/a.py")[0] == 0.25
    with pytest.raises(
        InputError, match=r"/a/.*utils.py and .*/b/.*utils.py are both called utils"
    ):
        load_plugins(tmp_path / "b/b.py")


@pytest.mark.parametrize("faulty", ["wide_plugin", "wide_helper"])
def test_a_file_saved_as_utf_16_is_named(tmp_path, faulty):
    (path := tmp_path / f"uses_{faulty}.py").write_text(f"import {faulty}\n")
    (wide := tmp_path / f"{faulty}.py").write_text("X = 1\n", encoding="utf-16")
    with pytest.raises(InputError, match=f"{faulty}.py: a NUL character.*UTF-16"):
        load_plugins(wide if faulty == "wide_plugin" else path)
