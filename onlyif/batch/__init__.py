"""Many questions from a file, written out as they finish."""
