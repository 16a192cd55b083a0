"""Files in and out.

Reading runs from bytes to documents:

- ``folders`` and ``files`` find the inputs, and ``decoding`` and ``lines`` turn their bytes into text.
- ``reader`` reads bracketed trees, with its parts in ``brackets/``. ``containers/`` reads trees inside other formats.
- ``corpus`` reads gold documents, with the layouts of corpora in ``corpora/``.
- ``batching`` cuts a stream into batches, and ``convert`` takes and gives the trees of nltk and stanza.

For writing, ``writer`` turns a tree into brackets, ``output`` makes a file appear whole, and ``receipts`` notes on it
which run made it.
"""
