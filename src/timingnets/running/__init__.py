"""Simulate runs a batch at a time, and stack their results."""
