import pytest

from timingnets import InputError
from timingnets.core.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["Rätte", "°C", "€", "µ", "plain"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding, word):
    path = tmp_path / "file"
    path.write_bytes(f"a,b\r\n{word},1\r\n".encode(encoding))
    assert read_text(path) == f"a,b\n{word},1\n"


def test_a_missing_or_huge_file_is_refused_by_name(tmp_path):
    path = tmp_path / "file"
    with pytest.raises(InputError, match="file: cannot read it"):
        read_text(path)
    path.write_text("12345")
    with pytest.raises(InputError, match="the limit is 4"):
        read_text(path, max_bytes=4)
