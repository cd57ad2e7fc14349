"""Homogeneous zones: cutting trees at change points in their states, and grouping the pieces."""
