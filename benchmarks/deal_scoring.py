"""F1 of items, payments and terms against their labels."""

from collections import Counter, defaultdict
from decimal import Decimal, InvalidOperation

from scoring import comparable, f1

# What must all be right for a record to count. The values of any key are also scored one by one.
WHOLE = {
    "items": ("name", "quantity", "unit_price", "amount"),
    "payments": ("kind", "trigger", "days", "date", "share", "amount"),
}


def values(record):
    def normal(value):
        try:
            return Decimal(value) if isinstance(value, str) else str(value)
        except InvalidOperation:
            return comparable(value)

    return {
        (key, normal(value))
        for key, value in record.items()
        if value is not None and key not in ("start", "end", "id", "score", "origin")
    }


class DealScores:
    def __init__(self):
        self.counts = defaultdict(Counter)

    def add(self, labels, contract):
        found = contract.to_json()
        for name, keys in WHOLE.items():
            sides = [[values(record) for record in side.get(name, [])] for side in (labels, found)]
            wanted, got = (Counter(frozenset(pair for pair in r if pair[0] in keys) for r in side) for side in sides)
            self.counts[name].update(right=(wanted & got).total(), wanted=wanted.total(), found=got.total())
            self._add_values(f"{name}, value by value", *sides)
        terms = {label: term["value"] for label, term in found["terms"].items() if label != "derived_end_date"}
        self._add_values("terms", [values(labels["terms"])], [values(terms)])

    def _add_values(self, name, wanted, found):
        """Each labelled record is paired with the found one that is most like it."""
        self.counts[name].update(wanted=sum(map(len, wanted)), found=sum(map(len, found)))
        unpaired = list(found)
        for record in wanted:
            if unpaired:
                unpaired.remove(best := max(unpaired, key=lambda other: len(other & record)))
                self.counts[name].update(right=len(best & record))

    def row(self):
        return {name: f1(counts) for name, counts in self.counts.items()}
