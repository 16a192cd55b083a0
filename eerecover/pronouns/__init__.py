"""Dropped pronouns: where they are, which they are, and what they refer to (Zhang et al.)."""
