"""The ways in from Python: `simulate`, `replay`, `plot` and `judge`."""
