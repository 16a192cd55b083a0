"""What empty elements do for a parser (Kong & Zhou 2.2, 5.2, tables 2 and 7)."""
