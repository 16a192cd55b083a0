"""Trained parts in numpy, and the file that holds them."""
