import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest

import qiyao
from qiyao.batch import processes
from qiyao.batch.sources import find_sources


def names(paths, **options):
    return [Path(source.name).name for source in find_sources(paths, **options)]


def test_folders_are_read_in_natural_order_without_clutter(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in "10.txt", "2.txt", "~$lock.docx", ".DS_Store", "Thumbs.db", "sub/a.pdf":
        (tmp_path / name).touch()
    assert names([tmp_path]) == ["2.txt", "10.txt", "a.pdf"]


def test_photos_in_a_folder_can_be_one_contract(tmp_path):
    for name in "1.jpg", "2.JPG", "other.pdf":
        (tmp_path / name).touch()
    assert names([tmp_path], photos=True) == [tmp_path.name, "other.pdf"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs links and names in any encoding")
def test_a_link_loop_and_a_gbk_name(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / os.fsdecode("采购合同.txt".encode("gbk"))).touch()
    assert names([tmp_path]) == ["采购合同.txt"]


class GbkMember(ZipInfo):
    def _encodeFilenameFlags(self):  # noqa: N802
        return self.filename.encode("gbk"), 0  # without the flag for UTF-8


def test_a_zip_with_gbk_names_is_read_and_nothing_is_written(tmp_path, plain):
    (archive := tmp_path / "in" / "a.zip").parent.mkdir()
    with ZipFile(archive, "w") as file:
        file.writestr(GbkMember("合同/阀门采购.txt"), plain)
        file.writestr("../escape.txt", plain)
        file.writestr("__MACOSX/._x", "junk")
    contracts = list(qiyao.extract_many(archive))
    assert [contract.source for contract in contracts] == [f"{archive}/../escape.txt", f"{archive}/合同/阀门采购.txt"]
    assert {contract.total.value for contract in contracts} == {398500}
    assert sorted(tmp_path.rglob("*")) == [archive.parent, archive]


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (huge := tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(201 * 2**20)
    assert "200 MB" in qiyao.extract(huge).problems[0]


def test_results_do_not_depend_on_jobs_or_company(cases):
    paths = [cases / name for name in ("pdf-plain.pdf", "bad-empty.docx", "word-plain.docx", "missing.txt")]
    assert list(qiyao.extract_many(paths, jobs=2)) == [qiyao.extract(path) for path in paths]


def test_extract_many_is_lazy(cases):
    def endless():
        while True:
            yield cases / "text-plain.txt"

    contracts = qiyao.extract_many(endless())
    assert next(contracts).status == "ok"
    contracts.close()


FAULTY_WORKER = """
import os, tempfile, time
from qiyao.batch import sources, worker

read = sources.Source.read

def faulty(source, progress):
    tempfile.mkstemp()
    if source.name == "crash":
        os._exit(139)
    if source.name == "hang":
        time.sleep(600)
    return read(source, progress)

sources.Source.read = faulty
worker.serve()
"""


def test_a_crash_or_a_hang_costs_one_file_and_leaves_nothing(cases, tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "COMMAND", [sys.executable, "-c", FAULTY_WORKER])
    monkeypatch.setattr(processes, "STALL_SECONDS", 8)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    good = cases / "text-plain.txt"
    contracts = list(qiyao.extract_many(["crash", good, "hang", good]))
    assert [contract.status for contract in contracts] == ["failed", "ok", "failed", "ok"]
    assert "崩溃" in contracts[0].problems[0]
    assert "卡住" in contracts[2].problems[0]
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_extraction_connects_to_nothing_and_leaves_no_files(cases, tmp_path):
    (home := tmp_path / "home").mkdir()
    files = [cases / name for name in ("word-plain.docx", "scan-signature-page-only.pdf", "legacy-word97.doc")]
    files = files if shutil.which("soffice") else files[:2]
    trace = ["strace", "-f", "-e", "trace=connect,sendto,sendmsg,sendmmsg,execve", "-o", tmp_path / "calls"]
    command = [Path(sys.executable).with_name("qiyao"), "extract", *files, "-o", tmp_path / "out.xlsx"]
    subprocess.run([*trace, *command], check=True, env={"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home})
    calls = (tmp_path / "calls").read_text()
    assert "qiyao.batch.worker" in calls
    assert "AF_INET" not in calls
    assert [path for path in home.iterdir() if path.name not in (".cache", ".config")] == []
