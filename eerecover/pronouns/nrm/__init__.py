"""The Neural Recovery Machine (Zhang et al. 2016): its position and generation networks."""
