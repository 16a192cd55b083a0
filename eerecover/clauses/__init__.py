"""Clause determination (Kong & Zhou 5.1, 5.2)."""
