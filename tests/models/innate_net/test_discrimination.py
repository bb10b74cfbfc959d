from timingnets import simulate


def test_without_innate_training_the_discrimination_is_the_reservoirs():
    small = {"size": 30, "gain": 1.8, "training_trials": 32, "test_trials": 32}
    ours = simulate("innate_net", "discrimination", **small, grid={"recurrent_trials": [0, 2]})
    theirs = simulate("reservoir", "discrimination", **small).mutual_information
    assert [course.variable.equals(theirs.variable) for course in ours.mutual_information] == [1, 0]
