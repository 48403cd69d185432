"""The parts of LA-DMLM."""
