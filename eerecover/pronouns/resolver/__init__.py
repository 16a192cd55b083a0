"""Resolution: the antecedent of each dropped pronoun (Zhang et al. 4.5)."""
