"""The accurate pronoun model: BERT, with small adapters and heads of ours. Needs the ``bert`` extra.

The lower layers, as they were pre-trained, find positions. For typing, a mask stands in each gap and the adapted upper
layers read on. Both answers are pooled with the default network's, which knows the speakers, the opening and the tree.
"""
