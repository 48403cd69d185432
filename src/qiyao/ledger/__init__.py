"""The ledger: one SQLite file of contracts and of what people decided about them, and what is asked of it."""
