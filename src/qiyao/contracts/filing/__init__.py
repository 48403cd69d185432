"""What a document's wording says about its place in an archive, beyond its fields. A ledger asks it."""
