import re
import sys

from tests.workflow.project import ROOT

STUDY = """\
seed: 1
experiments:
  hopsons: {model: timing_net, protocol: peak, set: {trials: 20}}
  ours: {model: timing_net, protocol: peak, set: {variant: extended, trials: 20}}
  traces:
    model: trace_net
    protocol: fixed_interval
    set: {interval: 20, trials: 300, contingent: true, record_activations: true}
"""
PLANNING = """\
import pathlib, sys
from timingnets.config.loading import load_config
sys.exit(len(load_config(pathlib.Path.cwd()).experiments) != 3 or "numpy" in sys.modules)
"""


def test_a_new_net_is_one_file_and_an_edit_to_one_net_reruns_no_other(project, monkeypatch):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)
    project.with_own_source().write("src/timingnets/models/trace_net.py", example[1])
    project.write("config/config.yaml", STUDY)
    stores = ["hopsons", "ours", "traces"]
    assert project.jobs(*stores) >= {f"store-{name}" for name in stores}
    traces = project.store("traces").isel(replicate=0)
    assert traces.unit_activity.sel(unit=1, step=[1, 2, 3]).values.tolist() == [1, 0.5, 0.25]
    assert traces.food_step > 20 and traces.response.max() > 0

    monkeypatch.setenv("PYTHONPATH", str(project / "src"))
    project.call(sys.executable, "-c", PLANNING)

    extended = project / "src/timingnets/models/timing_net/extended.py"
    extended.write_text(extended.read_text() + "\nEDITED = True\n")
    assert project.jobs(*stores) == {"store-ours"}
