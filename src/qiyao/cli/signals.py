"""End cleanly on a signal, so that the ledger is closed and temporary files are deleted."""

import signal
import sys

_LIKE_TERMINATION = "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGXCPU", "SIGBREAK"


def end_cleanly_on_signals() -> None:
    """Each becomes SIGTERM, which the web server has its own way to handle. What `nohup` ignores stays ignored."""
    signal.signal(signal.SIGTERM, _exit)
    for name in _LIKE_TERMINATION:
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda *_: signal.raise_signal(signal.SIGTERM))


def _exit(number: int, frame: object) -> None:
    signal.signal(
        number, signal.SIG_IGN
    )  # a closing terminal sends two, and the second must not cut the cleaning short
    sys.exit(128 + number)
