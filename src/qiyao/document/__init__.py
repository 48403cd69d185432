"""Text with its pages and boxes, and the folded view of it that models and rules read."""

from qiyao.document.document import Box, Cell, Document, Erasure, Table
from qiyao.document.folding import bare, fold, tidy
from qiyao.document.view import GAP, HAN, View

__all__ = ["GAP", "HAN", "Box", "Cell", "Document", "Erasure", "Table", "View", "bare", "fold", "tidy"]
