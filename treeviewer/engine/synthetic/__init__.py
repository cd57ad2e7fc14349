"""Seeded generators of synthetic airways and retinas, and the demo cohort made from them."""
