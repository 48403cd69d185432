"""Files of many texts, streamed: a text on each line, JSON Lines, or a column of a table."""

from qiyao.readers.news.files import read_news
from qiyao.readers.news.rows import BadRow, News

__all__ = ["BadRow", "News", "read_news"]
