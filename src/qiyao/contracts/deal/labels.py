"""The network's tasks for the deal. A label is a record and one of its parts, such as `pay.delay`.

A span's classes come in groups, of which one class holds: `trigger:delivery`, `before:yes`.
"""

WORDINGS, PARTS, TERMS, DOCUMENT = TASKS = "wordings", "parts", "terms", "document"
"""A record's whole wording; the values in it; values that stand alone; and what the document is."""

WORDING = "text"
"""The part that is a record's whole wording."""
SINGLE_VALUES = "term", "cites", "change", "event"
"""The records of the task `TERMS`."""
PRICE = "term.price"
"""Where the total stands. Its classes say what kind of price it is."""
TIMED = "duration", "delivery_deadline", "warranty_period"
"""The terms whose class says what they run from."""
TELLS_PRICE_BASIS = PRICE, "term.ceiling", "term.principal", "rate.amount", "item.unit_price", "pay.text"
"""The labels whose spans have a class for the contract's `price_basis`."""
OPENING = "text"
"""The label of the task `DOCUMENT`'s one span."""
