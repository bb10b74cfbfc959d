"""An even contest between models, on how animals learn to time."""
