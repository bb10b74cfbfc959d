from timingnets import judge, simulate


def test_a_phenomenon_is_judged_by_its_intervals_and_only_where_it_was_tested():
    grid = {"food_banks": [2, 1]}
    runs = simulate(
        "timing_net", "battery", variant="extended", phenomena="mixed_intervals", grid=grid
    )
    verdicts = [judge("battery_mixed_intervals", runs.sel(food_banks=n)).verdict for n in (2, 1)]
    assert verdicts == ["reproduced", "differs"]
    assert judge("battery_mixed_intervals", runs).verdict == "not_judged"
    one = runs.sel(food_banks=2)
    assert judge("battery_gaps", one).verdict == "not_judged"
