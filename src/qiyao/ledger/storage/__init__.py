"""All of the ledger's SQL, apart from its migrations. A module for each group of tables."""
