import subprocess
import sys

import pytest

from timingnets.core import sources
from timingnets.core.syntax import bare_code, names_imported


def test_every_way_of_writing_an_import_is_seen():
    source = b"""
import a.b, timingnets as tn
from c import (d,  # from x import y
    e as f)
def later():
    from . import g
    return tn.simulate, "import text"
"""
    seen = ["a.b", "c", "c.d", "c.e", "own", "own.g", "timingnets", "timingnets.simulate"]
    assert names_imported(source, "own") == seen


def test_a_kernels_digest_covers_its_callees_and_no_plot_code():
    covered = sources.closure(["timingnets.numerics.functions"])
    assert "timingnets.numerics.lanes" in covered
    assert not any("figures" in module for module in covered)


def test_a_users_digest_follows_their_imports_and_ours_but_no_library(tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/deep.py").write_text("RATE = 1")
    (tmp_path / "unused.py").write_text("")
    (tmp_path / "mine.py").write_text("import numpy, json, lab.deep\nfrom timingnets import Real")
    script = "from timingnets.core.sources import *; print(digest(['mine']), *closure(['mine']))"

    def seen():
        command = [sys.executable, "-c", script]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    before, *covered = seen()
    assert {"mine", "lab.deep", "timingnets.parameters"} <= set(covered)
    assert not {"numpy", "json", "unused"} & set(covered)
    (tmp_path / "lab/deep.py").write_text('"""The rate."""\n\nRATE = (1)  # a second\n')
    assert seen()[0] == before
    (tmp_path / "lab/deep.py").write_text("RATE = 2")
    assert seen()[0] != before


CODE = b"def f(x, y=0):\n    if x:\n        x = x[1:]\n    return {None: x, 'a': y}\n"


def test_comments_docstrings_and_layout_are_not_code():
    described = CODE.replace(b"    if x:", b'    """Why."""\n\n    if (x):  # how')
    assert bare_code(b'"""What."""\n' + described.replace(b"\n", b"\r\n")) == bare_code(CODE)


@pytest.mark.parametrize(
    ("old", "new"),
    [("0", "0.0"), ("0", "None"), ("0", "False"), ("0", "''"), ("[1:]", "[:1]"), ("'a'", "'b'"),
     ("None: x", "**x"), ("    return", "        return"), ("def f(", "def f((")],
)  # fmt: skip
def test_any_other_edit_is(old, new):
    assert bare_code(CODE.replace(old.encode(), new.encode())) != bare_code(CODE)
