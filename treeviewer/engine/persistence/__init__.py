"""Persistence of trees: barcodes, loops, distances between diagrams, and persistence images."""
