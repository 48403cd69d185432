"""F1 of the deal against its labels, and how right what is unshaded is."""

from collections import Counter, defaultdict

from scoring import f1

from qiyao.contracts.field import DOUBTFUL_BELOW
from qiyao.document import bare
from qiyao.training.contracts.labelled import compare_deals

# The figure that each kind of reading also counts towards.
POOLED = {"kind": "terms", "price_basis": "terms"}


class DealScores:
    def __init__(self, values):
        self.values, self.counts, self.unshaded = values, defaultdict(Counter), defaultdict(Counter)

    def add(self, example, contract):
        for name, wanted, found in compare_deals(example, self.values[example.name], contract):
            name = POOLED.get(name, name)
            self.counts[name].update(wanted=wanted, found=len(found), right=sum(right for _, right in found))
            sure = [right for score, right in found if score >= DOUBTFUL_BELOW]
            self.unshaded[name].update(found=len(sure), right=sum(sure))
        if example.facts:
            wanted = {bare(example.text_of(mark)) for mark in example.marked({"party.name"})}
            found = {bare(party.name.text) for party in contract.parties if party.side in "CD" and party.name}
            self.counts["further parties"].update(wanted=len(wanted), found=len(found), right=len(wanted & found))

    def row(self):
        row = {name: f1(counts) for name, counts in self.counts.items()}
        for name, sure in self.unshaded.items():
            if sure["found"]:
                row[f"{name} unshaded"] = f"{100 * sure['found'] / self.counts[name]['found']:.1f}"
                row[f"{name} unshaded right"] = f"{100 * sure['right'] / sure['found']:.1f}"
        return row
