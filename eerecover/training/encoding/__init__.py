"""Training the encoder in torch. tools/encoder_building makes it from nothing with these parts."""
