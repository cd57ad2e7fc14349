"""The analysis engine: trees in, result objects out."""
