"""The Segment mode: a grey image, its diagram, and the mask that two thresholds give."""
