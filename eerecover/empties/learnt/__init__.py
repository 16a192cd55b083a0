"""Empty elements whose kinds, places and links are all learnt from a treebank, as for English."""
