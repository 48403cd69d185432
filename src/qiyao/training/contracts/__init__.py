"""The recipe for the contract model."""
