"""`qiyao serve`: the ledger's page, and endpoints that other systems can call."""
