"""Train the network that reads a field by its name."""
