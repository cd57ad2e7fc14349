"""Branching processes in words and rows."""
