import sys

import pytest

from timingnets import InputError, load_plugins


@pytest.mark.parametrize("faulty", ["wide_plugin", "wide_helper"])
def test_a_file_saved_as_utf_16_is_named(tmp_path, monkeypatch, faulty):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (plugin := tmp_path / f"uses_{faulty}.py").write_text(f"import {faulty}\n")
    (wide := tmp_path / f"{faulty}.py").write_text("X = 1\n", encoding="utf-16")
    with pytest.raises(InputError, match=f"{faulty}.py: this is UTF-16"):
        load_plugins(wide if faulty == "wide_plugin" else plugin)
