import csv
import json

import qiyao


def tuned(command, records, folder, epochs):
    (path := folder / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    (config := folder / "a.toml").write_text(f"epochs = {epochs}")
    done = command("train", path, "--dev", path, "-o", folder / "m", "--config", config)
    assert done.returncode == 0, done.stderr
    return folder / "m"


def test_a_correction_is_learnt_and_the_rest_is_not_forgotten(command, plain, expected, values_of, tmp_path):
    text = plain.replace("一、", "订货单号：PO-7731\n一、")
    number = {"label": "contract_number", "start": text.index("PO-"), "end": text.index("PO-") + 7}
    model = tuned(command, [{"text": text, "elements": [number], "known": ["contract_number"]}] * 24, tmp_path, 4)
    assert values_of(qiyao.extract_text(text, model=model)) == expected["fields"] | {"contract_number": "PO-7731"}
    tuned_reading, shipped = qiyao.extract_text(text, model=model), qiyao.extract_text(text)
    assert tuned_reading.payments
    assert (tuned_reading.records, tuned_reading.document_type.value) == (shipped.records, "contract")
    assert (model / "calibration.json").exists()


def test_a_new_field_joins_the_old_ones_in_every_output(command, plain, expected, values_of, tmp_path):
    """Its name is no reason to read it as an amount."""
    text = plain.replace("一、", "货物总重：约十二吨\n一、")
    start = text.index("约十二吨")
    model = tuned(command, [{"text": text, "label": [[start, start + 4, "total_weight"]]}] * 4, tmp_path, 3)
    assert values_of(qiyao.extract_text(text, model=model)) == expected["fields"] | {"total_weight": "约十二吨"}
    (contract := tmp_path / "合同.txt").write_text(text, "utf-8")
    command("extract", contract, "--model", model, "-o", tmp_path / "read.csv")
    command("add", contract, "--model", model, "--ledger", tmp_path / "ledger")
    command("export", "--ledger", tmp_path / "ledger", "-o", tmp_path / "kept.csv")
    for name in "read.csv", "kept.csv":
        (row,) = csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines())
        assert row["total_weight"] == "约十二吨"
