"""What recovery found, as records and in each output format."""
