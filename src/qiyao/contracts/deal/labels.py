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
