"""Trees that come without coordinates."""
