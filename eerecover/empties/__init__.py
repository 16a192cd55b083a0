"""Recovery of empty elements: one tagger and one decoder, over the inventory of ``ctb`` or ``learnt``."""
