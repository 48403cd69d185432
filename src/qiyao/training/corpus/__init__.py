"""Labelled text, and the files that hold it."""
