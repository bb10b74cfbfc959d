import pytest

from tests.behaviour.samples import SIX_DAYS, medpc_export, write


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    return write(tmp_path_factory.mktemp("lab"), medpc_export(SIX_DAYS))
