"""Preparation and statistics of sets of trees."""
