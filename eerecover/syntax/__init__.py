"""What the grammar and the lexicon say about one tree."""
