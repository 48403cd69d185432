"""What the model's spans mean: whose they are, and the one answer for each label."""
