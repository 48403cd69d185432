"""What the timing scripts share. Run them when nothing else is running."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx

QIYAO = Path(sys.executable).with_name("qiyao")


def seconds(job, runs=1):
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return median(times)


@contextmanager
def serving(ledger):
    """A client of `qiyao serve`."""
    command = [QIYAO, "serve", "--ledger", ledger, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.terminate()
