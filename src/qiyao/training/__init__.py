"""Corpus, networks, trainer and export. It needs the extra `train`, and nothing else in qiyao imports it."""
