"""Floors on the test sets, so that no change lowers their accuracy unnoticed. Raise them when the model gains."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FIELDS = {
    "fields": 97.4,
    "key fields": 99,
    "elements": 96.7,
    "clauses": 94,
    "unshaded right": 99.4,
    "unshaded share": 88,
}
DEALS = {"items": 92.5, "payments": 94, "terms": 98, "penalties": 90, "document_type": 97}


@pytest.mark.parametrize(
    ("arguments", "floors"),
    [("corpus/sealed", FIELDS), ("corpus/unseen", FIELDS), ("corpus/unseen --deals corpus/deals/unseen", DEALS)],
)
def test_a_test_set_scores_no_lower(arguments, floors):
    benchmark = [sys.executable, "benchmarks/accuracy.py", *arguments.split(), "--json"]
    figures = json.loads(subprocess.run(benchmark, cwd=ROOT, capture_output=True, check=True).stdout)
    assert {name: figures[name] for name, floor in floors.items() if float(figures[name]) < floor} == {}
    assert figures.get("unshaded accounts on the wrong party", "0") == "0"
