"""The Chinese Treebank's six empty elements, found and linked by the rules of its guidelines (Xue & Xia 2000)."""
