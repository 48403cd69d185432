"""Word files, in all the formats that go by that name.

Each format is read into the same `pieces`. Embedded files and pictures are then replaced by what they show, and
`assembly` makes the `Document`.
"""
