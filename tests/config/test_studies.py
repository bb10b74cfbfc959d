import subprocess
import sys

import pytest

from tests.workflow.project import ROOT
from timingnets import InputError
from timingnets.config.loading import load_config
from timingnets.config.studies import built_in_studies
from timingnets.plan.products import WorkPlan
from timingnets.plan.targets import targets_of


@pytest.mark.parametrize("study", built_in_studies(ROOT))
def test_each_study_can_be_planned_alone_and_is_a_target(load, study):
    plan = WorkPlan(load(under=f"studies: [{study}]"))
    assert list(plan.config.studies) == [study]
    assert {f"results/figures/{name}.png" for name in plan.figures} <= set(targets_of(plan)[study])
    assert (ROOT / f"docs/studies/{study}.md").is_file()


def test_every_study_is_in_the_default_and_no_two_share_a_name():
    config = load_config(ROOT)
    assert set(config.studies) == set(built_in_studies(ROOT))
    for name, study in config.studies.items():
        for section in ("experiments", "figures", "claims"):
            ranging = config.merged.value_claims if section == "claims" else {}
            own = config.entries_of(name, section)
            written = {ranging[key].shared_keys[1] if key in ranging else key for key in own}
            assert written == set(study.layer.data.get(section, ()))
    assert {claim.settings.figure for claim in config.claims.values()} <= {None, *config.figures}
    assert not any(claim.change for claim in config.claims.values())


def test_planning_imports_no_numerical_library():
    script = (
        "import sys, pathlib; from timingnets.config.loading import load_config;"
        "from timingnets.plan.products import WorkPlan; WorkPlan(load_config(pathlib.Path()));"
        "print(*{'numpy', 'numba', 'matplotlib'} & sys.modules.keys())"
    )
    runs = [subprocess.check_output([sys.executable, "-c", script], cwd=ROOT) for _ in range(2)]
    assert runs[-1].strip() == b""  # the first may have had to build the manifest


def test_a_users_study_plans_only_its_own_work_and_has_the_rats(load):
    config = load()
    assert list(config.experiments) == ["taught", "untaught"]
    assert "peak_rats" in config.datasets
    assert list(config.studies) == ["mine"]


def test_an_unknown_study_or_plug_in_is_named(load):
    with pytest.raises(InputError, match=r"mine.yaml:1: studies: .* did you mean 'hopson2003'"):
        load(under="studies: [hopson]")
    with pytest.raises(InputError, match=r"mine.yaml:1: plugins: .*gone.py: there is no such"):
        load(under="plugins: [gone.py]")


def test_the_whole_default_study_takes_leaky_nodes(load):
    fit = "experiments: {my_fit: {model: animal_fit, protocol: fit, set: {dataset: peak_rats}}}"
    config = load(under=f"models: {{timing_net: {{nodes: leaky}}}}\n{fit}")
    assert config.experiments["my_fit"].points[0]["nodes"] == "leaky"
