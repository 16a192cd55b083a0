"""From the encoder's scores to sentences, words and trees."""
