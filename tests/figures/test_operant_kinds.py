import pytest

from timingnets import InputError, plot, simulate

KINDS = {"drl": "waits", "switch": "switches", "free_operant": "right_share"}


@pytest.mark.parametrize("procedure", KINDS)
def test_the_line_is_the_stored_share(procedure):
    runs, variable = simulate("set", procedure, trials=60, replicates=2), KINDS[procedure]
    drawn = plot(f"operant.{variable}", runs).axes[0].lines[0].get_ydata()
    share = runs[variable] if variable == "right_share" else runs[variable].cumsum("step")
    assert drawn == pytest.approx(share.mean("replicate").dropna("step").values[: len(drawn)])
    assert len(drawn) > 40


def test_another_procedure_is_refused():
    with pytest.raises(InputError, match="needs `protocol: drl`"):
        plot("operant.waits", simulate("set", "peak", trials=20))
