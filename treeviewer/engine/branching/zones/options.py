"""The choices in finding zones. Importing this loads nothing."""

JUDGES = {
    "auto": "whichever fits better",
    "mix": "the mix of states",
    "inheritance": "inheritance from the parent",
}
"""What is the same throughout a zone."""
LEAST_STRICTNESS, MOST_STRICTNESS = 0.25, 10.0
MOST_DRAWS = 9_999
FALSE_CUT_RATE = 0.02
MOST_TYPES = 8
