"""Numbers as they appear in sentences."""


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def measured(value: float, unit: str) -> str:
    """A quantity to four significant figures, with its unit."""
    return f"{value:,.0f} {unit}" if abs(value) >= 1000 else f"{value:.4g} {unit}"
