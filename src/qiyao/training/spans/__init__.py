"""Models that find labelled spans, of contracts or of any other text: presets, targets, training and scoring."""
