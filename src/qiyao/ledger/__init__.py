"""Contracts as a ledger that a clerk opens: a workbook, CSV or JSON Lines."""
