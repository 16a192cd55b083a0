"""The parts of ``io/reader.py``: finding where a tree opens, parsing its brackets, and explaining a refusal."""
