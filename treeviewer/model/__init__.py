"""Trees, their frames, errors and the progress protocol."""
