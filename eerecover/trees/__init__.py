"""Trees as values: reading, writing, and taking empty elements out and in."""
