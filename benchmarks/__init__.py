"""Speed and memory, beside the rivals. Run `uv run --group rivals python -m benchmarks`."""
