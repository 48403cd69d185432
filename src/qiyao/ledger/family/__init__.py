"""Which documents are versions, supplements, orders or papers of which contracts."""
