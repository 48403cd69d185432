"""Tell the user how a round of training is going."""

import logging
import time

log = logging.getLogger(__name__)

_QUIET_SECONDS = 60


def show_progress() -> None:
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    logging.getLogger("qiyao").setLevel(logging.INFO)


class Progress:
    def __init__(self, first: int, epochs: int) -> None:
        """`first` epochs were done before."""
        self._first, self._epochs = first, epochs
        self._started = self._told = time.monotonic()

    def during(self, done: float) -> None:
        if time.monotonic() - self._told > _QUIET_SECONDS:
            self._tell(done, f"第 {int(done) + 1}/{self._epochs} 轮：已做 {done % 1:.0%}")

    def after(self, epoch: int, loss: float, score: float | None) -> None:
        judged = "" if score is None else f"，验证集 F1 {score:.2f}"
        self._tell(epoch, f"第 {epoch}/{self._epochs} 轮：损失 {loss:.2f}{judged}")

    def _tell(self, done: float, news: str) -> None:
        self._told = time.monotonic()
        minutes = (self._told - self._started) / 60
        left = minutes * (self._epochs - done) / (done - self._first)
        log.info("%s。已用 %.1f 分钟，最多还要 %.1f 分钟", news, minutes, left)
