"""What a field is: `specs` has a row for each, and the row's type from `types` reads, checks and shows its values."""
