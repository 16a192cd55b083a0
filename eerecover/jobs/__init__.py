"""Files of trees as a stream of batches, and their recovery in one process or in many."""
