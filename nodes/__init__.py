"""The graphs' state, and one file for each stage."""
