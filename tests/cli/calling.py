"""The command, called in this process."""

import pytest

from timingnets.cli import main


def printed(capsys, *arguments):
    main(arguments)
    return capsys.readouterr().out


def refusal(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    return str(stopped.value)
