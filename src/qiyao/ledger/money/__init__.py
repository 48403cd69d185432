"""What a contract and its family are worth, when it falls due, and what has been paid."""
