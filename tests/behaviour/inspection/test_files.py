import re

import pytest
import yaml

from tests.behaviour.samples import (
    FILES,
    LAYOUTS,
    STANDARD,
    WHOLE,
    from_config,
    trial_list,
    write,
)
from timingnets.behaviour.inspection.files import inspect


@pytest.mark.parametrize("name", LAYOUTS)
def test_inspect_suggests_the_layout(name):
    text = inspect([FILES / name])
    entry = yaml.safe_load(text[text.index("datasets:") :])["datasets"]["my_data"]
    kind = "medpc" if "medpc" in entry else "events"
    roles = {key: LAYOUTS[name][kind][key] for key in (*WHOLE, "seconds_per_tick")}
    entry[kind] |= roles
    entry["constants"] = dict.fromkeys(entry.get("constants", ()), "1")
    assert trial_list(from_config(entry["file"], entry))[:2] == STANDARD
    assert re.search(r"1 \((5|10)\), \.?0*3 \([24]\)", text)


def test_a_time_is_never_offered_as_a_constant_and_its_unit_is_asked_for(tmp_path):
    def entry(name):
        text = inspect([write(tmp_path, f"Mouse,Day,Trial,Type,{name}\nM1,1,1,food,2500\n")])
        return yaml.safe_load(text[text.index("datasets:") :])["datasets"]["my_data"]

    known, unknown = entry("Poke (ms)"), entry("When")
    assert (known["columns"]["time_s"], list(known["seconds_per_unit"])) == (
        "Poke (ms)",
        ["time_s"],
    )
    assert unknown["columns"]["time_s"] is None
    assert list(unknown["constants"]) == ["interval_s", "duration_s"]
