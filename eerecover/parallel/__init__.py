"""Sharing a stream of batches among workers, with the same result as in one process."""
