import pytest

from tests.config.study import STUDY
from tests.workflow.project import ROOT
from timingnets.config.loading import load_config


@pytest.fixture
def load(tmp_path):
    def load(*overlays, under="studies: []\n" + STUDY):
        paths = [tmp_path / f"{name}.yaml" for name in ("mine", "a", "b")[: len(overlays) + 1]]
        for path, text in zip(paths, (under, *overlays), strict=True):
            path.write_text(text)
        return load_config(ROOT, paths)

    return load
