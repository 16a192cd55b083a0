"""Fitting a model. Needs the ``train`` extra."""
