"""One contract, saved in 33 ways, gives the same values."""

import re
import shutil
from pathlib import Path

import pytest

import qiyao

TYPED = re.compile("date|total|tax_|copies|number|phone|fax|dispute")
FILES = sorted(path.name for path in Path(__file__).with_name("cases").iterdir() if path.suffix != ".json")


@pytest.mark.parametrize("name", FILES)
def test_case(name, cases, expected, values_of):
    if name.startswith("legacy") and not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    contract, outcome = qiyao.extract(cases / name), expected["files"][name]
    assert contract.status == outcome["status"]
    if contract.status == "failed":
        assert re.search({"bad-e": "空的", "bad-n": "密码", "bad-t": "不完整"}[name[:5]], contract.problems[0])
        return
    found, wanted = values_of(contract), expected["fields"]
    if "only" in outcome:
        found, wanted = ({k: v for k, v in fields.items() if TYPED.search(k)} for fields in (found, wanted))
    assert found == wanted
    assert contract.buyer == "A"
    assert not contract.problems
    assert outcome.get("text_holds", "") in contract.text
    for span in (*contract.fields, *contract.elements, *contract.clauses):
        assert contract.text[span.start : span.end] == span.text
        assert (span.page is not None) == bool(span.boxes) == name.endswith(".pdf")
