"""How well listed companies' short names are matched to their full names.

With half of the companies in the ledger, the other half's short names are look-alikes, and any match for them is wrong.
A company that was renamed has several rows under one code, and any of its full names is right.
"""

import csv
from collections import defaultdict
from pathlib import Path

import typer

from qiyao.document import bare
from qiyao.ledger.names import Names


def main(listed: Path):
    full_names, codes = defaultdict(set), defaultdict(set)
    for code, short, full in list(csv.reader(listed.read_text("utf-8").splitlines(), delimiter="\t"))[1:]:
        full_names[code].add(bare(full))
        codes[short].add(code)
    companies = sorted(full_names)
    for name, parts in ("all", 1), ("half", 2), ("a tenth", 10):
        right = wrong = 0
        for part in range(parts):
            names = Names(full for code in companies[part::parts] for full in full_names[code])
            for short, own in codes.items():
                if match := names.match(short):
                    is_right = any(match in full_names[code] for code in own)
                    right, wrong = right + is_right, wrong + (not is_right)
        precision, recall = 100 * right / (right + wrong), 100 * right / sum(map(len, codes.values()))
        print(f"{name} in the ledger: precision {precision:.1f}, recall {recall:.1f}")


if __name__ == "__main__":
    typer.run(main)
