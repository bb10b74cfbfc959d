import gc

import pytest

from timingnets import InputError
from timingnets.ticks import parse_examples


@pytest.mark.parametrize("enabled", [True, False])
def test_a_failed_read_leaves_the_collector_as_it_was(enabled):
    (gc.enable if enabled else gc.disable)()
    try:
        with pytest.raises(InputError):
            parse_examples("I: 1; what")
        assert gc.isenabled() == enabled
    finally:
        gc.enable()
