"""Faults that a user can mend. Their messages are Chinese, because clerks read them."""


class QiyaoError(Exception):
    """The base of every error that qiyao raises on purpose."""


class UnreadableError(QiyaoError):
    """A file cannot be read. The message says why, and what to do."""


class ModelError(QiyaoError):
    """A model folder cannot be loaded."""
