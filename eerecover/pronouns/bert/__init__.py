"""The accurate pronoun model: BERT, with small adapters and a head of ours. Needs the ``bert`` extra.

A mask stands in each gap, and BERT reads the sentences around it and the document's opening. Its answer is pooled with
the default network's, which knows the speakers and the tree, and which alone finds the positions.
"""
