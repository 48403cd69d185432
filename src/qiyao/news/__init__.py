"""Who is in trouble in financial news: texts in, (type, subject) pairs out."""
