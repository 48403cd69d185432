"""Take in the tables that people keep: a ledger of contracts, or a list of payments made."""
