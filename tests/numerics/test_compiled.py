"""The kernel cache, as a cluster's disks and a killed job leave it."""

import errno
import fcntl
import sys

import pytest

from timingnets import load_plugins
from timingnets.numerics import compiled

SOURCE = """\
from timingnets.numerics.compiled import kernel

@kernel
def doubled(x):
    return 2 * x
"""


@pytest.fixture
def fresh_kernel(tmp_path, monkeypatch, own_plugins):
    """Each call defines the kernel again, as a new job would."""
    monkeypatch.setattr(compiled, "cache_root", lambda: tmp_path / "cache")
    path = tmp_path / "doubling.py"

    def define(source=SOURCE):
        sys.modules.pop("doubling", None)
        path.write_text(source)
        load_plugins(path)
        return sys.modules["doubling"].doubled

    return define


def was_loaded(kernel):
    assert (kernel(2), kernel(0.25)) == (4, 0.5)
    return sum(kernel.stats.cache_hits.values()) == 2


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_disk_without_locks_compiles_and_then_loads(fresh_kernel, monkeypatch, code):
    def flock(*_):
        raise OSError(code, "no locks")

    monkeypatch.setattr(fcntl, "flock", flock)
    assert not was_loaded(fresh_kernel())
    assert was_loaded(fresh_kernel())


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda old: old[:-50], lambda old: old[:900] + b"\0\1" + old[902:]]
)
def test_a_damaged_cache_is_compiled_again(fresh_kernel, tmp_path, damage):
    assert not was_loaded(fresh_kernel())
    for path in filter(lambda path: path.is_file(), (tmp_path / "cache").rglob("*")):
        path.write_bytes(damage(path.read_bytes()))
    assert not was_loaded(fresh_kernel())
    assert was_loaded(fresh_kernel())


def test_a_comment_or_a_docstring_compiles_nothing(fresh_kernel):
    assert not was_loaded(fresh_kernel(SOURCE.replace("(x):", '(x):\n    "Twice."')))
    assert was_loaded(fresh_kernel("# Why\n" + SOURCE.replace("(x):", '(x):\n    "Doubled."')))


def test_a_value_that_is_read_after_the_kernel_is_defined_is_not_frozen(fresh_kernel, tmp_path):
    read = f"FACTOR = int(open({str(tmp_path / 'factor')!r}).read())\n"
    for factor in 2, 3:
        (tmp_path / "factor").write_text(str(factor))
        assert fresh_kernel(SOURCE.replace("2 *", "FACTOR *") + read)(1) == factor
