import xarray as xr

from timingnets import simulate
from timingnets.measures import runs as reading


def test_a_store_read_in_pieces_gives_the_same_summary(monkeypatch):
    grid = {"interval": [4, 6, 8], "background": [True, False]}
    runs = simulate("timing_net", "peak", grid=grid, trials=10, replicates=3)
    monkeypatch.setattr(reading, "_PIECE_BYTES", 700)
    pieced = reading.piecewise(
        runs, "response", lambda piece: piece[["response"]].mean("replicate")
    )
    xr.testing.assert_equal(pieced, runs[["response"]].mean("replicate"))
