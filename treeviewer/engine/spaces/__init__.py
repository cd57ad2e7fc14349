"""Tree spaces: each a distance, some a geodesic."""
