"""How corpora lie on disk: the LDC's releases, and the files beside trees that give speakers and antecedents."""
