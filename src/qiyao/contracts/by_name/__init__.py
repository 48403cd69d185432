"""A user's own field, read by its name alone. The network for it loads only when a name is asked for."""
