"""The parts of training that only the shipped models need. build_model.py and build_bert.py run them."""
