"""F1 of contracts against labelled examples."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict

from qiyao import Contract, Span
from qiyao.contracts.elements.choosing import typed
from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.document import View, fold
from qiyao.training.corpus.example import Example

KEY_FIELDS = re.compile("party_._name|total|account_number")
BANDS = [0, 0.7, 0.9, 0.98]
SCORED = [label for label in ELEMENTS if not label.endswith("tax_id")]  # the paper's 34


def comparable(value):
    return "".join(fold(value).split()) if isinstance(value, str) else value


def gold_values(example: Example):
    view, values, start_date = View(example.text), defaultdict(set), None
    for mark in sorted(example.marked(SCORED), key=lambda mark: mark.start):
        value = typed(Span(mark.label, example.text_of(mark), mark.start, mark.end, 1), view, start_date).value
        start_date = value if mark.label == "start_date" else start_date
        values[mark.label].add(comparable(example.text_of(mark) if value is None else value))
    return values


def by_line(text, spans):
    """Clauses cut at line breaks, so that hard wrapping does not decide a match."""
    return {
        (span.label, span.start + line.start(), span.start + line.end())
        for span in spans
        for line in re.finditer(r"\S(?:.*\S)?", text[span.start : span.end])
    }


def f1(counts):
    return f"{200 * counts['right'] / max(counts['wanted'] + counts['found'], 1):.1f}"


class Scores:
    def __init__(self):
        self.counts, self.by_label = defaultdict(Counter), defaultdict(Counter)

    def add(self, example: Example, contract: Contract):
        self._add_fields(example, contract)
        self._tally("buyer", {example.buyer}, {contract.buyer})
        if contract.text == example.text:
            found = {(span.label, span.start, span.end) for span in contract.elements if span.label in SCORED}
            self._tally("elements", set(example.marked(SCORED)), found)
            self._tally("clauses", *(by_line(example.text, s) for s in (example.marked(CLAUSES), contract.clauses)))

    def _tally(self, name, wanted, found):
        self.counts[name].update(right=len(wanted & found), wanted=len(wanted), found=len(found))
        for part, spans in (
            {"right": wanted & found, "wanted": wanted, "found": found}.items() if name != "buyer" else ()
        ):
            for label, *_ in spans:
                self.by_label[label][part] += 1

    def _add_fields(self, example, contract):
        """Each field weighs one. It is right if any labelled mention has its value; a list gets its F1."""
        gold = gold_values(example)
        for label in SCORED:
            fields, wanted = contract.answers(label), gold[label]
            found = {comparable(field.text if field.value is None else field.value) for field in fields}
            right = len(wanted & found)
            if ELEMENTS[label].several and right:
                right = 2 * right / (len(wanted) + len(found))
            for name in ("fields", "key fields") if KEY_FIELDS.search(label) else ("fields",):
                self.counts[name].update(right=right, wanted=bool(wanted), found=bool(found))
            if fields:
                band = bisect_right(BANDS, min(field.score for field in fields)) - 1
                self.counts[f"scored from {BANDS[band]}"].update(right=right, found=1)
            if fields and not any(field.doubtful for field in fields):
                swapped = label.replace("_a_", "_b_") if "_a_" in label else label.replace("_b_", "_a_")
                wrong_party = label.endswith("account_number") and not right and found <= gold[swapped]
                self.counts["unshaded"].update(right=right, found=1, wrong_party=wrong_party)

    def row(self):
        """The figures by name, in percent."""
        unshaded = self.counts["unshaded"]
        names = "fields", "key fields", "buyer", "elements", "clauses"
        return {name: f1(self.counts[name]) for name in names if self.counts[name]} | {
            "unshaded right": f"{100 * unshaded['right'] / max(unshaded['found'], 1):.1f}",
            "unshaded share": f"{100 * unshaded['found'] / max(self.counts['fields']['found'], 1):.1f}",
            "unshaded accounts on the wrong party": str(unshaded["wrong_party"]),
            **{
                name: f"{100 * counts['right'] / counts['found']:.1f} of {counts['found']}"
                for name, counts in sorted(self.counts.items())
                if name.startswith("scored")
            },
            "labels under 80": " ".join(
                f"{label} {f1(counts)}"
                for label, counts in self.by_label.items()
                if counts["wanted"] >= 20 and float(f1(counts)) < 80
            ),
        }
