"""Thin commands over the calls that the window makes."""
