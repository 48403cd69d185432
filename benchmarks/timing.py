"""What the timing scripts share. Run them when nothing else is running."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import httpx

QIYAO = Path(sys.executable).with_name("qiyao")


def seconds(job, runs=1):
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return median(times)


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of its largest process."""


def command(*arguments, **environment):
    started, quiet = time.perf_counter(), dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen([QIYAO, *map(str, arguments)], env=os.environ | environment, **quiet)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert not process.returncode, arguments[0]
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1024)


@contextmanager
def serving(ledger):
    """A client of `qiyao serve`."""
    command = [QIYAO, "serve", "--ledger", ledger, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=600) as client:
                yield client
        finally:
            server.terminate()
