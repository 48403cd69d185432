"""Faults that a user can mend. Their messages are Chinese, because clerks read them."""

from collections.abc import Iterator
from contextlib import contextmanager


class QiyaoError(Exception):
    """The base of every error that qiyao raises on purpose."""


class UnreadableError(QiyaoError):
    """A file cannot be read. The message says why, and what to do."""


class ModelError(QiyaoError):
    """A model folder cannot be loaded."""


class ClusterError(QiyaoError):
    """A cluster cannot be reached, or cannot do the work."""


class LedgerError(QiyaoError):
    """A ledger cannot be opened, or cannot take a change."""


class NotFoundError(LedgerError):
    """The ledger holds no such contract or page."""


class ConflictError(LedgerError):
    """Someone else changed the contract first."""


@contextmanager
def explaining_os_errors() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise UnreadableError("找不到这个文件") from error
    except PermissionError as error:
        raise UnreadableError("没有读取权限，或文件正被其他程序占用") from error
    except OSError as error:
        raise UnreadableError(f"无法打开：{error.strerror}") from error
