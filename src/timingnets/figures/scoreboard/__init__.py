"""Figures of the scoreboard, for any models."""
