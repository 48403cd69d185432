"""Training event models: the one-pass default, and the CCKS 2020 winner's ensemble."""
