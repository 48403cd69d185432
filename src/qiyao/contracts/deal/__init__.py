"""What was bought, when money is due and on what terms: read by rules from the tables and clauses that were found."""

from qiyao.contracts.deal.items import find_items
from qiyao.contracts.deal.payments import find_payments
from qiyao.contracts.deal.reading import Reading
from qiyao.contracts.deal.terms import find_terms

__all__ = ["Reading", "find_items", "find_payments", "find_terms"]
