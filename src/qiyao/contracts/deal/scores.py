"""How far to trust what the rules read: the share of such readings that is right on unseen contracts."""

from qiyao.contracts.deal.found import FoundItem
from qiyao.contracts.deal.reading import Reading
from qiyao.contracts.deal.sums import multiplies

CONFIRMED_ITEM, OTHER_ITEM, PAYMENT, TERM = 0.95, 0.6, 0.5, 0.8


def item_score(item: FoundItem, reading: Reading) -> float:
    """An item is confirmed if its figures multiply out and the network found its name."""
    subjects = reading.subjects_between(*reading.view.from_original(item.start, item.end))
    is_confirmed = multiplies(item.quantity, item.unit_price, item.amount) and item.name in subjects
    return CONFIRMED_ITEM if is_confirmed else OTHER_ITEM
