"""The choices in finding zones. Importing this loads nothing."""

JUDGED_BY = {
    "auto": "whichever fits better",
    "mix": "the mix of states",
    "inheritance": "how states follow the parent's",
}
"""What is the same throughout a zone."""
LEAST_STRICTNESS, MOST_STRICTNESS = 0.25, 10.0
MOST_DRAWS = 9_999
