from hypothesis import given, settings
from hypothesis import strategies as st

from timingnets.report.claims import agreement, deciding, point_text
from timingnets.report.strips import strip_of


def point(value, low, high, least=None, most=None, outcome="holds"):
    return dict(value=value, low=low, high=high, least=least, most=most, outcome=outcome)  # noqa: C408


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.integers(-1000, 1000), min_size=3, max_size=3), st.integers(-1000, 1000))
def test_a_strip_keeps_the_order_of_an_interval_and_its_limit(numbers, least):
    low, value, high = sorted(numbers)
    strip = strip_of(point(value, low, high, least), [])
    assert 0 < strip.interval[0] <= strip.value <= strip.interval[1] < 100 == strip.allowed[1]
    if abs(value - least) > 5:
        assert (strip.value > strip.allowed[0]) == (value > least)


def test_rounding_never_puts_a_number_on_its_limit():
    assert point_text(point(1.08312, 1.0751, 1.1, most=1.2)) == "1.08 [1.08, 1.10]"
    assert point_text(point(0.99962, 0.99962, 0.99962, least=1)) == "0.9996"
    assert point_text(point(None, None, None, least=1)) == "none"


def test_the_measurement_that_is_shown_first_is_the_one_that_decides():
    far, near = point(5, 4, 6, least=0), point(2, 1, 3, least=0)
    holding = {"outcome": "holds", "points": [far, near]}
    failing = {"outcome": "fails", "points": [far, point(-2, -3, -1, least=0, outcome="fails")]}
    assert deciding([holding])[1] is near
    assert deciding([holding, failing])[1]["value"] == -2


def test_of_checks_that_hold_the_tightest_decides_whatever_its_units():
    roomy, tight = point(0.5, 0.49, 0.51, least=0), point(500, 100, 900, least=0)
    checks = [{"points": [own]} for own in (point(1, 1, 1, least=0), roomy, tight)]
    assert deciding(checks)[1] is tight


def test_agreement_counts_the_same_verdict_and_is_empty_if_none_was_run():
    assert [agreement("differs", own) for own in (["differs", "reproduced"], [])] == ["1/2", ""]
