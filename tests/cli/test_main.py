from tests.cli.calling import refusal
from timingnets import __version__


def test_version(capsys):
    refusal("--version")
    assert capsys.readouterr().out == f"timingnets {__version__}\n"
