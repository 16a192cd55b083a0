"""Trained parts, run in numpy."""
