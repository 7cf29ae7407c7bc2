"""One file for each stage, and the state that they share."""
