"""Features of a learnt inventory's candidate: the phrase around it, the verbs above it, and the path to its binder.

``extractor.py`` gathers them. A feature is ``name=value``, and a comma in its name joins two things that it combines.
``near`` is always the pair of sisters on each side of the place, as in ``VBN_PP``.
A stored model knows features by name, so a template that changes its meaning must take a new name.
"""
