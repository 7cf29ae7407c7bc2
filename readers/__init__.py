"""File formats to numbered units."""
