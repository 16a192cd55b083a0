"""The papers' experiments. Each returns named tables, as lists of rows."""
