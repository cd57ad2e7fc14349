"""Multi-type branching processes (Fernique, Guédon and Durand 2014)."""
