"""The parts of the `Ledger` class. Each method opens a transaction, and hands the work to a module."""
