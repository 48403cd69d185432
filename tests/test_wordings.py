"""Short contracts in wordings that a released model misread. None of them is trained on."""

import json
from pathlib import Path

import pytest

import qiyao

WORDINGS = Path(__file__).with_name("hard-cases") / "wordings.jsonl"
CASES = [json.loads(line) for line in WORDINGS.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_a_hard_wording_gives_its_fields(case):
    contract = qiyao.extract_text(case["text"])
    read = {label: field.to_json()["value"] for label in case["fields"] if (field := contract.answer(label))}
    assert read == {label: value for label, value in case["fields"].items() if value is not None}
