import os
import subprocess
import sys

SHOW = "from timingnets.core.cache import cache_root; print(cache_root(), flush=True)"


def test_an_unwritable_cache_is_replaced_by_one_folder_that_does_not_stay(tmp_path):
    (tmp_path / "file").touch()
    (temporary := tmp_path / "tmp").mkdir()
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "file/cache"), "TMPDIR": str(temporary)}
    script = f"{SHOW}; import subprocess, sys; subprocess.run([sys.executable, '-c', {SHOW!r}])"
    own, childs = subprocess.check_output(
        [sys.executable, "-c", script], env=env, text=True
    ).split()
    assert own == childs
    assert own.startswith(str(temporary))
    assert not list(temporary.iterdir())
