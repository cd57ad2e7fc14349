"""Readers and writers: one module a format, and one table of them."""
