"""Dropped pronoun generation (Zhang et al. 3.2)."""
