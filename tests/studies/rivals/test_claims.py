from timingnets import judge, simulate


def test_a_phenomenon_is_judged_by_its_intervals_and_only_where_it_was_tested():
    runs = simulate(["let", "descriptive"], "battery", phenomena="mixed_intervals")
    verdicts = [judge("battery_mixed_intervals", runs.isel(model=i)).verdict for i in range(2)]
    assert verdicts == ["reproduced", "differs"]
    assert judge("battery_mixed_intervals", runs).verdict == "not_judged"
    other = simulate("set", "battery", phenomena="peak_near_interval")
    assert judge("battery_mixed_intervals", other).verdict == "not_judged"
    assert judge("extended_net_nears_the_ceiling", other).verdict == "not_judged"
