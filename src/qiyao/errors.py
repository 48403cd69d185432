"""Faults that a user can mend. Their messages are Chinese, because clerks read them."""

from collections.abc import Iterator
from contextlib import contextmanager


class QiyaoError(Exception):
    """The base of every error that qiyao raises on purpose."""

    code = "error"
    """Stands for the kind of fault, for programs."""


class UnreadableError(QiyaoError):
    """A file cannot be read. The message says why, and what to do."""

    code = "unreadable"


class ModelError(QiyaoError):
    """A model folder cannot be loaded."""

    code = "model"


class RulesError(QiyaoError):
    """A review's rules file cannot be read, or holds a mistake. The message names the line."""

    code = "rules"


class ClusterError(QiyaoError):
    """A cluster cannot be reached, or cannot do the work."""

    code = "cluster"


class LedgerError(QiyaoError):
    """A ledger cannot be opened, or cannot take a change."""

    code = "ledger"


class InvalidValueError(LedgerError):
    """What a person entered is no value of the field's type."""

    code = "invalid-value"


class NotFoundError(LedgerError):
    """The ledger holds no such contract or page."""

    code = "not-found"


class DamagedError(LedgerError):
    """One contract's stored record cannot be decoded."""

    code = "damaged"


class ConflictError(LedgerError):
    """Someone else changed the contract first."""

    code = "conflict"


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
