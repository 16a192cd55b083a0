"""Plain text: its lines, its words, and labels of dropped pronouns."""
