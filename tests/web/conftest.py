import re
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def serving(start):
    """`qiyao serve` on a free port of this computer. It gives the address that the command prints."""

    @contextmanager
    def serving(ledger, *options, **environment):
        with start("serve", "--ledger", ledger, "--port", 0, *options, **environment) as server:
            try:
                yield re.search(r"http://\S+", server.stderr.readline())[0]
            finally:
                server.terminate()

    return serving
