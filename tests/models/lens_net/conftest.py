import pytest

from tests.models.lens_net.experiments import MISHAPS, NET
from timingnets import simulate


@pytest.fixture
def run(tmp_path):
    def run(examples, **settings):
        if not (file := MISHAPS / examples[:20]).is_file():
            (file := tmp_path / "mine.ex").write_text(examples)
        return simulate("lens_net", "examples", examples=file, **NET | settings).isel(replicate=0)

    return run
