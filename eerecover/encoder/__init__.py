"""The encoder: a network that reads a sentence's characters, and judges its words, tags, spans and gaps."""
