"""Trees inside other formats: CoNLL-2012 columns, OntoNotes' ``.onf`` reports, and comments of CoNLL-U."""
