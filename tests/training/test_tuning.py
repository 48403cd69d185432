import json

import qiyao


def test_a_correction_is_learnt_and_the_rest_is_not_forgotten(command, plain, expected, values_of, tmp_path):
    text = plain.replace("一、", "订货单号：PO-7731\n一、")
    number = {"label": "contract_number", "start": text.index("PO-"), "end": text.index("PO-") + 7}
    (path := tmp_path / "a.jsonl").write_text(
        (json.dumps({"text": text, "elements": [number], "known": ["contract_number"]}) + "\n") * 12
    )
    assert command("train", path, "--dev", path, "-o", tmp_path / "m").returncode == 0
    assert values_of(qiyao.extract_text(text, model=tmp_path / "m")) == expected["fields"] | {
        "contract_number": "PO-7731"
    }


def test_an_offset_that_misses_its_text_is_named(command, tmp_path):
    span = {"label": "title", "start": 0, "end": 2, "text": "合同"}
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"text": "买卖合同", "elements": [span]}))
    assert "第 1 行" in command("evaluate", path).stderr
