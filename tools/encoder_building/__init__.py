"""The training of the teacher and the student encoder. tools/build_encoder.py runs it."""
