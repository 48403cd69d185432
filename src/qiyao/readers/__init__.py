"""A file's bytes as a `Document`, with one module for each format."""

from qiyao.readers.formats import read, read_photos

__all__ = ["read", "read_photos"]
