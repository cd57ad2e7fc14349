"""Persistence in words and rows."""
