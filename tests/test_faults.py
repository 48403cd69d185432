"""A fault of qiyao's own is called that, costs as little as it can, and quotes nothing."""

import json

import pytest

import qiyao
from qiyao.batch import sources
from qiyao.contracts import checks, extractor


def broken(*arguments):
    raise KeyError("19225101040038862")


def test_a_failing_check_leaves_all_that_was_read(plain, monkeypatch):
    monkeypatch.setattr(checks, "_CHECKS", [broken])
    contract = qiyao.extract_text(plain)
    assert (contract.status, contract.total.value, len(contract.items)) == ("partial", 398500, 2)
    assert "qiyao 在检查合同时出错（KeyError）" in contract.problems[0]
    assert contract.trace[-2].endswith("in broken")
    assert "38862" not in json.dumps([contract.problems, contract.trace])


def test_a_failing_network_leaves_the_text(plain, monkeypatch):
    monkeypatch.setattr(extractor.Tagger, "tag", broken)
    contract = qiyao.extract_text(plain)
    assert (contract.status, contract.text, contract.fields) == ("partial", plain, ())


def test_a_failing_reader_does_not_blame_the_file(cases, monkeypatch):
    monkeypatch.setattr(sources, "read", broken)
    contract = qiyao.extract(cases / "word-plain.docx")
    assert (contract.status, "损坏" in contract.problems[0], bool(contract.trace)) == ("failed", False, True)


@pytest.mark.parametrize(("module", "code", "said"), [("onnxruntime", 2, "ONNX Runtime"), ("lxml", 1, "in _read")])
def test_a_library_that_cannot_load_is_named(command, cases, tmp_path, monkeypatch, module, code, said):
    (tmp_path / f"{module}.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    done = command("extract", cases / "word-plain.docx", "--debug")
    assert done.returncode == code
    assert all(words in done.stderr for words in (said, "DLL load failed", "无关"))
    assert "Traceback" not in done.stderr
