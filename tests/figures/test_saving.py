import numpy as np
import pandas as pd

from timingnets import plot
from timingnets.figures.saving import write_table


def test_text_in_a_table_is_not_a_formula(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", "plain"], "number": [-1.5, 2]})
    write_table(table, tmp_path / "text.csv")
    assert (tmp_path / "text.csv").read_text() == "'=name,number\n'=1+1,-1.5\nplain,2\n"


def test_each_sort_of_cell_is_written_plainly_and_a_missing_one_is_empty(tmp_path):
    columns = {"a": [1 / 3, np.nan, 1e20], "b": [1, 2, 1], "c": ["x, y", None, "x, y"]}
    table = pd.DataFrame(columns | {"d": [True, False, None]}, index=[0, 0, 1])
    write_table(table, tmp_path / "cells.csv")
    lines = ["a,b,c,d", '0.3333333333,1,"x, y",True', ",2,,False", '1e+20,1,"x, y",']
    assert (tmp_path / "cells.csv").read_text().splitlines() == lines


def test_a_long_curves_band_is_saved_as_pixels_and_stays_in_view(sweep):
    runs = sweep.isel(interval=0, hidden_size=0, step=np.arange(40_000) % 30)
    page = plot("curves", runs.assign_coords(step=np.arange(40_000)))
    assert page.axes[0].collections[0].get_rasterized()
    assert page.axes[0].get_ylim()[1] > page.table["high"].max()
