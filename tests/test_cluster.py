"""A real Dask cluster on this machine, started as the manual says."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import qiyao
from qiyao.batch import cluster
from qiyao.news.finder import DEFAULT_MODEL

DASK = Path(sys.executable).with_name("dask")
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", folder / "scheduler.json")
        while not (folder / "scheduler.json").exists() or not (folder / "scheduler.json").read_bytes().endswith(b"}"):
            time.sleep(0.1)
        self.address = json.loads((folder / "scheduler.json").read_bytes())["address"]

    def start(self, *arguments):
        process = self.enter_context(
            subprocess.Popen([DASK, *arguments, *LOCAL], cwd=self.folder, stderr=subprocess.DEVNULL)
        )
        self.callback(process.kill)
        return process

    def add_worker(self):
        return self.start("worker", self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self.folder)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("dask")) as dask:
        dask.add_worker()
        yield dask


def test_a_cluster_gives_what_one_process_gives(dask, command, cases, tmp_path):
    (news := tmp_path / "news.txt").write_text("特锐德:业绩暂时下滑\n今日天气晴\n" * 50, "utf-8")
    model = shutil.copytree(DEFAULT_MODEL, tmp_path / "model")
    files = [cases / name for name in ("pdf-plain.pdf", "bad-empty.docx", "word-plain.docx", "missing.txt")]
    for call in ["extract", *files], ["events", news, "--model", model]:
        alone, spread = (
            command(*call, "--format", "jsonl", *how) for how in (["--jobs", 1], ["--scheduler", dask.address])
        )
        assert (spread.returncode, spread.stdout, spread.stderr) == (alone.returncode, alone.stdout, alone.stderr)
        assert len(spread.stdout.splitlines()) in (4, 100)


def test_workers_never_read_the_clients_disk(dask, plain, tmp_path):
    def fleeting():
        (path := tmp_path / "a.txt").write_text(plain, "utf-8")
        yield path
        path.unlink()

    (contract,) = qiyao.extract_many(fleeting(), scheduler=dask.address)
    assert contract.total.value == 398500


def test_a_killed_worker_loses_and_doubles_nothing(start, plain, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for number in range(120):
        (folder / f"{number}.txt").write_text(f"{plain}\n{number}", "utf-8")
    with Dask(tmp_path) as dask:
        doomed = dask.add_worker()
        with start(
            "add", folder, "--ledger", tmp_path / "ledger", "--format", "jsonl", "--scheduler", dask.address
        ) as add:
            lines = [add.stdout.readline() for _ in range(5)]
            doomed.kill()
            dask.add_worker()
            lines += add.stdout
    added = [(Path(row["source"]).stem, row["outcome"], row["id"]) for row in map(json.loads, lines)]
    assert (add.returncode, added) == (0, [(str(number), "added", number + 1) for number in range(120)])


def test_a_scheduler_that_dies_ends_the_run_with_a_message(cases, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 5)
    with Dask(tmp_path) as dask:
        dask.add_worker()
        contracts = qiyao.extract_many([cases / "text-plain.txt"] * 200, scheduler=dask.address)
        next(contracts)
        dask.scheduler.kill()
        with pytest.raises(qiyao.QiyaoError, match="调度器"):
            list(contracts)


def test_a_folder_that_is_no_model_stays_on_the_client(dask, cases):
    with pytest.raises(qiyao.ModelError, match=f"^{cases} 不是"):
        next(qiyao.extract_many(cases / "text-plain.txt", model=cases, scheduler=dask.address))


def test_a_cluster_without_workers_or_scheduler_is_refused(cases, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 1)
    with Dask(tmp_path) as dask, pytest.raises(qiyao.QiyaoError, match="没有 worker"):
        next(qiyao.extract_many(cases / "text-plain.txt", scheduler=dask.address))
    with pytest.raises(qiyao.QiyaoError, match="连不上"):
        next(qiyao.extract_many(cases / "text-plain.txt", scheduler=dask.address))
