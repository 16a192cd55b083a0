"""Detection of empty elements (Kong & Zhou 4, 5)."""
