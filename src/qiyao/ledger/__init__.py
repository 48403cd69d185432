"""The ledger: readings and people's decisions in one SQLite file, and the links, sums and dates that follow."""
