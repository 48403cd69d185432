"""The names that a user may ask for."""

from collections.abc import Iterable

from qiyao.document import bare
from qiyao.errors import InvalidValueError

MOST_NAMES, LONGEST_NAME = 50, 200


def checked_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """Trimmed, and each once."""
    checked = tuple(dict.fromkeys(name.strip() for name in ([names] if isinstance(names, str) else names)))
    if len(checked) > MOST_NAMES:
        raise InvalidValueError(f"按名字查找的项目超过 {MOST_NAMES} 个的上限")
    if any(len(name) > LONGEST_NAME for name in checked):
        raise InvalidValueError(f"项目的名字超过 {LONGEST_NAME} 字的上限")
    if not all(map(bare, checked)):
        raise InvalidValueError("项目的名字里要有文字，如 交货地点")
    return checked
