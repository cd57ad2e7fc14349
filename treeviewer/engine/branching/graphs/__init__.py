"""Graphical laws: which counts of a parent's children depend on which."""
