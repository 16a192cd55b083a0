"""Scores, statistics and checks on treebanks."""
