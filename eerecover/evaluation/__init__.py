"""Scoring recovered trees against gold ones, and comparing systems."""
