"""What is open: the trees, and the pair being compared."""
