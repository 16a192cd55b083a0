"""Trees as values: their labels, and taking empty elements out and putting them in."""
