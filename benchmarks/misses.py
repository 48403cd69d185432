"""Count the misses that are shown, those that stay silent, and the false doubts, on the dev contracts.

python benchmarks/misses.py DATA
"""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import typer

from qiyao.contracts.checks.evidence import Places, spans
from qiyao.contracts.extractor import Extractor
from qiyao.contracts.misses import with_misses
from qiyao.document import Document
from qiyao.training.contracts.labelled import as_labelled
from qiyao.training.contracts.records import with_records
from qiyao.training.formats import read_examples

CORPUS = Path(__file__).parents[1] / "corpus"
GROUPS = "items", "payments"


def stated_keys(contract):
    return {v.spec.key for v in contract.values if v.spec.group in ("element", "term") and v.text and not v.derived}


def count(read, labelled):
    """By kind: what was missed, how much of that is shown, and the doubts where nothing is labelled."""
    missed = {key for key in stated_keys(labelled) if not read.answers(key)}
    doubted = {miss.label for miss in read.misses if miss.label not in GROUPS}
    counts = {"fields": Counter(missed=len(missed), shown=len(missed & doubted), false=len(doubted - missed))}
    for group in GROUPS:
        wanted, found, doubts = (
            spans(*getattr(labelled, group)),
            spans(*getattr(read, group)),
            spans(*read.missed(group)),
        )
        missed = [place for place in wanted if not Places(found).overlap(place)]
        false = sum(not Places(wanted).overlap(place) for place in doubts)
        counts[group] = Counter(missed=len(missed), shown=sum(map(Places(doubts).overlap, missed)), false=false)
    return counts


def main(data: Path):
    examples = read_examples(CORPUS / "dev") + read_examples(data / "contracts" / "dev.jsonl")
    extractor, totals, nagged = Extractor.load(), defaultdict(Counter), 0
    for example in with_records(examples, CORPUS / "records" / "dev"):
        labelled = as_labelled(example)
        counts = count(extractor.extract_whole(Document(example.text), example.name), labelled)
        without_records = count(with_misses(replace(labelled, records=())), labelled)
        counts |= {f"{group}, if none is read": without_records[group] for group in GROUPS}
        nagged += any(counts[kind]["false"] for kind in ("fields", *GROUPS))
        for kind, counted in counts.items():
            totals[kind].update(counted)
    print("| | Missed | Of those, shown | False doubts |\n|---|---|---|---|")
    for kind, total in totals.items():
        print(f"| {kind} | {total['missed']} | {total['shown']} | {total['false']} |")
    print(f"\n{nagged} of {len(examples)} contracts have a false doubt.")


if __name__ == "__main__":
    typer.run(main)
