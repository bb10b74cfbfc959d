import pytest

from timingnets.behaviour.dates import date_of


@pytest.mark.parametrize(
    "text",
    [
        "2024-02-13",
        "2024/2/13",
        "13.02.2024",
        "13.2.24",
        "13-02-24",
        "20240213",
        "13 Feb 2024",
        "13-Feb-24",
        "Feb 13, 2024",
        "Tuesday, February 13th, 2024",
        "13FEB2024",
        "2024_Feb_13_0900",
        "2024-02-13T09:00:00Z",
        "2024-02-13_09h00.12.345",
        "13/02/2024 9:00 PM",
        "2024-02-13 00:00:00",
    ],
)
def test_a_date_in_any_usual_spelling(text):
    assert str(date_of(text, "day_first").date()) == "2024-02-13"
