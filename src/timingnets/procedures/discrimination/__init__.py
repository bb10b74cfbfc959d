"""Interval discrimination, the task of the nets that have protocols of their own."""
