"""The quotient Euclidean distance and its geodesics. docs/qed.md gives the method."""
