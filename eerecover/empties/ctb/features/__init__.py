"""Features from what the guidelines' grammar predicts: the construction around a candidate, and its words' habits.

``extractor.py`` gathers them. A feature is ``name=value``, and a comma in its name joins two things that it combines.
A stored model knows features by name, so a template that changes its meaning must take a new name.
"""
