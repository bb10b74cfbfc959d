import pytest

from tests.workflow.project import ROOT
from timingnets.config.loading import load_config
from timingnets.errors import InputError
from timingnets.plan.outline import outline
from timingnets.report.findings import finding_of, statements

STUDY = {"result": "good", "departure": None, "rests_on": {}}
MINE = """\
studies: []
experiments: {mine: {model: diffusion, protocol: peak, grid: {interval: [10, 20, 30]}}}
claims:
  first: &claim {says: It scales., basis: tuned, test: scalar, reads: mine}
"""


def claims(verdict="reproduced"):
    checks = [{"name": "hits / trials", "points": [{"where": "size 2", "value": 0.96995}]}]
    return {"good": {"verdict": verdict, "checks": checks}}


def config_of(tmp_path, more):
    (tmp_path / "mine.yaml").write_text(MINE + more)
    return load_config(ROOT, [tmp_path / "mine.yaml"])


def test_a_finding_quotes_the_results_and_leaves_other_braces():
    number = "good / hits / trials /\n size 2"
    study = STUDY | {"finding": f"{{{number}}}, {{{number} | percent}}, {{good verdict}} {{1, 2}}"}
    assert finding_of(study, claims()) == "0.97, 97%, reproduced {1, 2}"


@pytest.mark.parametrize(
    ("study", "verdict", "cause"),
    [
        ({}, "inconclusive", "no longer `reproduced`"),
        ({"rests_on": {"good": "differs"}}, "reproduced", "no longer `differs`"),
        ({}, "not_judged", "not judged"),
        ({"finding": "{good / hits}"}, "reproduced", "measurement of good"),
    ],
)
def test_a_finding_that_the_results_do_not_bear_out_is_refused(study, verdict, cause):
    with pytest.raises(InputError, match=cause):
        finding_of(STUDY | {"finding": "It works."} | study, claims(verdict))


def test_a_statement_is_counted_once_however_often_it_is_tested(tmp_path):
    more = "  again: {<<: *claim, repeats: first}\n  each: {<<: *claim, over: {interval: [10, 20]}}"
    every = outline(config_of(tmp_path, more))["claims"]
    assert len(every) == 4
    assert [claim["id"] for claim in statements(every)] == ["first", "each"]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("study: {finding: 'It is {frist verdict}.'}", "finding.*frist"),
        ("study: {picture: none_such}", "picture.*none_such"),
        ("  again: {<<: *claim, repeats: frist}", "repeats.*frist"),
        ("  again: {<<: *claim, repeats: again}", "itself repeats"),
    ],
)
def test_a_wrong_name_is_refused_before_the_run(tmp_path, more, cause):
    with pytest.raises(InputError, match=cause):
        config_of(tmp_path, more)
