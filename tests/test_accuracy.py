"""Floors on the sealed set, so that no change lowers its accuracy unnoticed. Raise them when the model gains."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FIELDS = {
    "fields": 97.7,
    "key fields": 98.5,
    "elements": 96.4,
    "clauses": 95.3,
    "unshaded right": 99.1,
    "unshaded share": 88,
}
DEALS = {"items": 83, "payments": 58, "terms": 94}  # its payments follow older conventions: see docs/accuracy.md


@pytest.mark.parametrize(("options", "floors"), [([], FIELDS), (["--deals", "corpus/deals/sealed"], DEALS)])
def test_the_sealed_set_scores_no_lower(options, floors):
    benchmark = [sys.executable, "benchmarks/accuracy.py", "corpus/sealed", "--json", *options]
    figures = json.loads(subprocess.run(benchmark, cwd=ROOT, capture_output=True, check=True).stdout)
    assert {name: figures[name] for name, floor in floors.items() if float(figures[name]) < floor} == {}
    assert figures.get("unshaded accounts on the wrong party", "0") == "0"
